/* Committing a search, and the starts and ends of tasks (B17 to B19, B33, B35, B76 to B78). */
#include "core/run/routes.h"

enum { TOKEN_TICK_BITS = 40, TOKEN_EPOCH_MASK = (1 << 23) - 1 };

static const search_request no_request = {REQUEST_NONE, RESULT_NONE, NO_NODE, NO_ITEM};

void agent_start_tree(agent *self, node_index root, int64_t since)
{
    for (uint32_t item = self->nodes[root].first_service; item < self->nodes[root].own_end; item++)
        service_start_on_root(self, &self->items[item], since);
    request_make(self, (search_request){REQUEST_ENTER_ROOT, RESULT_NONE, root, NO_ITEM});
}

void agent_end_task(agent *self, lane *running, result outcome)
{
    running->state = LANE_IDLE;
    agent_tell_task(self, self->out, running->task, EVENT_FINISH, outcome);
    if (self->nodes[running->task].is_main)
        search_leave_main(self, running->task, outcome);
    else
        request_make(self, (search_request){REQUEST_TASK_ENDED, (uint8_t)outcome, running->task, NO_ITEM});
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

/* B18 */
static void start_task(agent *self, node_index index)
{
    const flat_node *task = &self->nodes[index];
    for (item_index item = task->first_service; item < task->own_end; item++)
        item_activate(self, item);
    for (item_index item = task->first_service; item < task->own_end; item++)
        service_behaviour.update(self, &self->items[item], self->world->dt);
    self->state->began = record_millis(self->clock);
    lane *running = &self->lanes[task->lane];
    running->task = index;
    running->state = LANE_RUNNING;
    /* An actor starts at most one task in a tick (B4), and a tick that is repeated after a crash has a new epoch. */
    running->value =
        (int64_t)((uint64_t)(self->world->def.epoch & TOKEN_EPOCH_MASK) << TOKEN_TICK_BITS | self->world->tick);
    agent_tell_task(self, self->out, index, EVENT_START, RESULT_NONE);
    const task_behaviour *behaviour = task->behaviour;
    result outcome = behaviour->start ? behaviour->start(self, task, running) : RESULT_NONE;
    if (outcome != RESULT_NONE)
        agent_end_task(self, running, outcome);
}

static void send_held_events(agent *self)
{
    event_array *held = &self->space->held, *events = self->out;
    if (!held->count)
        return;
    if (!ARRAY_RESERVE(*events, (size_t)events->count + held->count)) {
        self->home->failed = true;
        return;
    }
    memcpy(events->items + events->count, held->items, held->count * sizeof(tick_event));
    events->count += held->count;
}

/* B23, and steps 3 and 4 of B17. */
static inline void settle_items(agent *self, const search_outcome *outcome)
{
    const item_index *item = outcome->items;
    for (const item_index *end = item + outcome->ended; item < end; item++)
        item_deactivate(self, *item);
    for (const item_index *end = item + outcome->begun; item < end; item++)
        item_activate(self, *item);
    for (const item_index *end = item + outcome->polled; item < end; item++)
        self->items[*item].behaviour->update(self, &self->items[*item], self->world->dt);
}

static void commit(agent *self, const search_outcome *outcome)
{
    record *state = self->state;
    send_held_events(self);
    state->current = outcome->task;
    state->subtree_root = NO_NODE;
    settle_items(self, outcome);
    if (self->parked)
        return;
    if (outcome->task == NO_NODE) {
        agent_tell_done(self, outcome->tree_result);
        if (state->flags & AGENT_ONCE)
            state->flags |= AGENT_OVER;
        else
            request_make(self, (search_request){REQUEST_ENTER_ROOT, RESULT_NONE, ROOT_NODE, NO_ITEM});
        return;
    }
    if (self->nodes[outcome->task].is_main)
        request_make(self, (search_request){REQUEST_BACKGROUND, RESULT_NONE, outcome->task + 1, NO_ITEM});
    if (!outcome->rests)
        start_task(self, outcome->task);
}

/* B35 */
static bool ignores_restart(const agent *self, node_index task)
{
    if (task == NO_NODE || task != self->state->current)
        return false;
    const flat_node *node = &self->nodes[task];
    return node->params->ignore_restart_self && !node->is_main && self->lanes[node->lane].state == LANE_RUNNING;
}

static bool is_latent(const agent *self, const lane *running)
{
    return self->nodes[running->task].params->latent_abort;
}

static void drop_request(record *state)
{
    state->pending = no_request;
    state->limit = NO_NODE;
    state->flags &= (uint8_t) ~(AGENT_UNLIMITED | AGENT_CAUSED_LATENT);
}

void agent_serve_request(agent *self)
{
    record *state = self->state;
    search_request request = state->pending;
    node_index limit = state->flags & AGENT_UNLIMITED ? NO_NODE : state->limit;
    drop_request(state);

    memcpy(self->space->before_search, state, self->tree->search_bytes);
    const search_outcome *outcome = routes_search(self, request, limit);
    if (outcome->discarded || ignores_restart(self, outcome->task)) {
        memcpy(state, self->space->before_search, self->tree->search_bytes);
        if (self->traced)
            note_text(self, outcome->discarded ? "drops the request: its branch has no task to start"
                                               : "drops the request: the task ignores restarts");
        return;
    }
    bool awaits = false;
    BITS_EACH (i, word, 1, outcome->left_lanes)
        awaits |= is_latent(self, &self->lanes[i]);
    if (awaits) { /* B33 */
        memcpy(state, self->space->before_search, self->tree->search_bytes);
        state->pending = request;
        state->flags |= AGENT_UNLIMITED | AGENT_CAUSED_LATENT;
    }
    for (uint64_t left = outcome->left_lanes; left;) {
        uint32_t last = 63 - (uint32_t)__builtin_clzll(left);
        left ^= UINT64_C(1) << last;
        abort_task(self, &self->lanes[last], request, awaits && is_latent(self, &self->lanes[last]));
    }
    if (!awaits)
        commit(self, outcome);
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
