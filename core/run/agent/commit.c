/* Committing a search, and the starts and ends of tasks (B17 to B19, B33, B35, B76 to B78). */
#include "core/run/agent/search_cache.h"

static const search_request no_request = {REQUEST_NONE, RESULT_NONE, NO_NODE, NO_ITEM};

void agent_start_tree(agent *self, node_index root, int64_t since)
{
    for (uint32_t item = self->nodes[root].first_service; item < self->nodes[root].own_end; item++)
        service_start_on_root(self, &self->items[item], since);
    request_make(self, (search_request){REQUEST_ENTER_ROOT, RESULT_NONE, root, NO_ITEM});
}

static ALWAYS_INLINE void abort_task(agent *self, lane *running, search_request request, bool awaits)
{
    if (self->traced)
        note_abort(self, running->task, request);
    tick_event *event = agent_tell_task(self, self->out, running->task, EVENT_ABORT, RESULT_NONE);
    if (event) {
        event->cause = request.cause == NO_ITEM ? 0 : self->items[request.cause].handle;
        event->flags |= awaits ? EVENT_FLAG_LATENT : 0;
    }
    running->state = awaits ? LANE_AWAITED : LANE_IDLE;
    if (!awaits)
        agent_tell_task(self, self->out, running->task, EVENT_FINISH, RESULT_ABORTED);
}

static NOINLINE void start_services(agent *self, const flat_node *task)
{
    for (item_index item = task->first_service; item < task->own_end; item++)
        item_activate(self, item);
    for (item_index item = task->first_service; item < task->own_end; item++)
        service_behaviour.update(self, &self->items[item], self->world->dt);
}

/* B18 */
static ALWAYS_INLINE void start_task(agent *self, extent size, node_index index)
{
    const flat_node *task = &self->nodes[index];
    if (task->first_service != task->own_end)
        start_services(self, task);
    self->state->began = record_millis(self->clock);
    lane *running = &agent_lanes(self, size)[size.lanes > 1 ? task->lane : 0];
    running->task = index;
    running->state = LANE_RUNNING;
    running->value = self->world->run_token;
    agent_tell_task(self, self->out, index, EVENT_START, RESULT_NONE);
    const task_behaviour *behaviour = task->behaviour;
    result outcome = behaviour->start ? behaviour->start(self, task, running) : RESULT_NONE;
    if (outcome != RESULT_NONE)
        agent_end_task(self, running, outcome);
}

static NOINLINE void send_held_events(agent *self)
{
    event_array *held = &self->space->held, *events = self->out;
    if (!ARRAY_RESERVE(*events, (size_t)events->count + held->count)) {
        self->home->failed = true;
        return;
    }
    memcpy(events->items + events->count, held->items, held->count * sizeof(tick_event));
    events->count += held->count;
}

/* B23, and steps 3 and 4 of B17. */
static NOINLINE void settle_items(agent *self, const search_outcome *outcome)
{
    const item_index *item = outcome->items;
    for (uint32_t left = outcome->ended; left; left--)
        item_tell_deactivated(self, &self->items[*item++]);
    for (uint32_t left = outcome->begun; left; left--)
        item_tell_activated(self, &self->items[*item++]);
    for (uint32_t left = outcome->polled; left; left--, item++)
        self->items[*item].update(self, &self->items[*item], self->world->dt);
}

static inline void drop_request(record *state)
{
    state->pending = no_request;
    state->limit = NO_NODE;
    state->flags &= (uint8_t) ~(AGENT_UNLIMITED | AGENT_CAUSED_LATENT);
}

/* The last lane goes first. */
static ALWAYS_INLINE void abort_left_tasks(agent *self, extent size, uint64_t left_lanes, bool awaits)
{
    for (uint32_t i = size.lanes; i--;) {
        lane *running = &agent_lanes(self, size)[i];
        if (left_lanes >> i & 1)
            abort_task(self, running, self->state->pending, awaits && self->nodes[running->task].params->latent_abort);
    }
}

static ALWAYS_INLINE void commit(agent *self, extent size, const search_outcome *outcome)
{
    record *state = self->state;
    abort_left_tasks(self, size, outcome->left_lanes, false);
    if (self->space->held.count)
        send_held_events(self);
    state->current = outcome->task;
    state->subtree_root = NO_NODE;
    drop_request(state);
    if (outcome->ended | outcome->begun | outcome->polled)
        settle_items(self, outcome);
    if (self->parked)
        return;
    if (outcome->task == NO_NODE) {
        if (self->traced || self->events >> EVENT_DONE & 1)
            agent_tell_done(self, outcome->tree_result);
        if (state->flags & AGENT_ONCE)
            state->flags |= AGENT_OVER;
        else
            request_make(self, (search_request){REQUEST_ENTER_ROOT, RESULT_NONE, ROOT_NODE, NO_ITEM});
        return;
    }
    if (size.lanes > 1 && self->nodes[outcome->task].is_main)
        request_make(self, (search_request){REQUEST_BACKGROUND, RESULT_NONE, outcome->task + 1, NO_ITEM});
    if (!outcome->rests)
        start_task(self, size, outcome->task);
}

static NOINLINE void withhold(agent *self, const search_outcome *outcome)
{
    record *state = self->state;
    if (outcome->fate == SEARCH_AWAITS) { /* B33 */
        state->limit = NO_NODE;
        state->flags |= AGENT_UNLIMITED | AGENT_CAUSED_LATENT;
        abort_left_tasks(self, extent_of(self->tree), outcome->left_lanes, true);
        return;
    }
    drop_request(state);
    if (self->traced)
        note_text(self, outcome->fate == SEARCH_DISCARDED ? "drops the request: its branch has no task to start"
                                                          : "drops the request: the task ignores restarts");
}

static ALWAYS_INLINE void serve(agent *self, extent size)
{
    const search_outcome *outcome = routes_search(self, size);
    if (outcome->fate == SEARCH_COMMITS)
        commit(self, size, outcome);
    else
        withhold(self, outcome);
}

void agent_serve_request(agent *self)
{
    serve(self, extent_of(self->tree));
}

void agent_serve_narrow_request(agent *self)
{
    serve(self, NARROW);
}

/* Services' countdowns outlive a stop, and must not depend on when the agent happened to be visited last. */
static void count_skipped_ticks(agent *self)
{
    int64_t settled = record_clock(self->state, world_settled_time(self->world));
    BITS_EACH (item, word, self->tree->item_words, self->active[word] & self->tree->services[word])
        service_skip(self, &self->items[item], settled - self->state->upkept);
    self->state->upkept = settled;
}

void agent_stop(agent *self)
{
    record *state = self->state;
    count_skipped_ticks(self);
    BITS_EACH (item, word, self->tree->item_words, self->active[word])
        item_deactivate(self, (item_index)item);
    for (lane *each = self->lanes + self->tree->lane_count; each-- > self->lanes;) {
        if (each->state == LANE_RUNNING)
            abort_task(self, each, no_request, false);
        else if (each->state == LANE_AWAITED)
            agent_tell_task(self, self->out, each->task, EVENT_FINISH, RESULT_ABORTED);
        each->state = LANE_IDLE;
    }
    search_leave_all(self);
    agent_tell_done(self, RESULT_ABORTED);
    drop_request(state);
    state->current = state->subtree_root = NO_NODE;
    state->flags = (uint8_t)((state->flags | AGENT_OVER) & ~AGENT_UNSTARTED);
}
