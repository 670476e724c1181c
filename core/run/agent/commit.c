#include "core/run/agent/commit.h"

#include "core/run/agent/attachments.h"
#include "core/run/agent/node_writes.h"
#include "core/run/agent/search_cache.h"

void agent_start_tree(agent_context *agent, node_index root, int64_t since)
{
    for (attachment_index index = agent->nodes[root].first_service; index < agent->nodes[root].own_end; index++) {
        const struct attachment *service = &agent->attachments[index];
        attachment_activate(agent, index);
        if (service->behaviour->start_with_tree)
            service->behaviour->start_with_tree(agent, service, since);
    }
    request_make(agent, (search_request){REQUEST_ENTER_ROOT, RESULT_NONE, root, NO_ATTACHMENT});
}

static ALWAYS_INLINE void abort_task(agent_context *agent, lane *running, search_request request, bool awaits)
{
    if (agent->traced)
        trace_abort(agent, running->task, request);
    tick_event *event = agent_send_task_event(agent, agent->out, running->task, EVENT_ABORT, RESULT_NONE);
    if (event) {
        event->cause = request.cause == NO_ATTACHMENT ? 0 : agent->attachments[request.cause].handle;
        event->flags |= awaits ? EVENT_FLAG_LATENT : 0;
    }
    running->state = awaits ? LANE_AWAITED : LANE_IDLE;
    if (!awaits)
        agent_send_task_event(agent, agent->out, running->task, EVENT_FINISH, RESULT_ABORTED);
}

static NOINLINE void start_services(agent_context *agent, const program_node *task)
{
    for (attachment_index attachment = task->first_service; attachment < task->own_end; attachment++)
        attachment_activate(agent, attachment);
    for (attachment_index attachment = task->first_service; attachment < task->own_end; attachment++)
        if (agent->attachments[attachment].behaviour->update)
            agent->attachments[attachment].behaviour->update(agent, &agent->attachments[attachment], agent->world->dt);
}

/* B18 */
static ALWAYS_INLINE void start_task(agent_context *agent, loop_bounds size, node_index index)
{
    const program_node *task = &agent->nodes[index];
    if (task->first_service != task->own_end)
        start_services(agent, task);
    agent->state->task_started = clock_millis(agent->clock);
    lane *running = &agent_lanes(agent, size)[size.lanes > 1 ? task->lane : 0];
    ASSERT(task->is_task && running->state == LANE_IDLE);
    running->task = index;
    running->state = LANE_RUNNING;
    running->value = agent->world->run_token;
    agent_send_task_event(agent, agent->out, index, EVENT_START, RESULT_NONE);
    const task_behaviour *behaviour = task->behaviour;
    result outcome = behaviour->start ? behaviour->start(agent, task, running) : RESULT_NONE;
    if (outcome != RESULT_NONE)
        agent_end_task(agent, running, outcome);
}

static NOINLINE void send_search_events(agent_context *agent)
{
    event_array *search_events = &agent->workspace->search_events, *events = agent->out;
    if (!ARRAY_RESERVE(*events, (size_t)events->count + search_events->count)) {
        agent->chunk->failed = true;
        return;
    }
    memcpy(events->items + events->count, search_events->items, search_events->count * sizeof(tick_event));
    events->count += search_events->count;
}

/* B23, and steps 3 and 4 of B17. */
static NOINLINE void settle_attachments(agent_context *agent, const search_outcome *outcome)
{
    const attachment_index *attachment = outcome->attachments;
    for (uint32_t left = outcome->ended; left; left--)
        attachment_notify_deactivated(agent, &agent->attachments[*attachment++]);
    for (uint32_t left = outcome->begun; left; left--)
        attachment_notify_activated(agent, &agent->attachments[*attachment++]);
    for (uint32_t left = outcome->polled; left; left--, attachment++)
        if (bits_has(agent->active, *attachment)) /* What a service writes may end an observer (B25). */
            agent->attachments[*attachment].behaviour->update(agent, &agent->attachments[*attachment],
                                                              agent->world->dt);
}

static inline void drop_request(agent_state *state)
{
    state->pending = NO_REQUEST;
    state->limit = NO_NODE;
    state->flags &= (uint8_t) ~(AGENT_UNLIMITED | AGENT_CAUSED_LATENT);
}

/* The last lane goes first. */
static ALWAYS_INLINE void abort_left_tasks(agent_context *agent, loop_bounds size, uint64_t left_lanes, bool awaits)
{
    for (uint32_t i = size.lanes; i--;) {
        lane *running = &agent_lanes(agent, size)[i];
        if (left_lanes >> i & 1)
            abort_task(agent, running, agent->state->pending, awaits && agent->nodes[running->task].latent_abort);
    }
}

static ALWAYS_INLINE void commit(agent_context *agent, loop_bounds size, const search_outcome *outcome)
{
    agent_state *state = agent->state;
    abort_left_tasks(agent, size, outcome->left_lanes, false);
    if (agent->workspace->search_events.count)
        send_search_events(agent);
    state->current = outcome->task;
    state->subtree_root = NO_NODE;
    drop_request(state);
    if (outcome->ended | outcome->begun | outcome->polled)
        settle_attachments(agent, outcome);
    if (agent->parked)
        return;
    if (outcome->task == NO_NODE) {
        if (agent->traced || agent->events >> EVENT_DONE & 1)
            agent_send_done(agent, outcome->tree_result);
        if (state->flags & AGENT_ONCE)
            state->flags |= AGENT_OVER;
        else
            request_make(agent, (search_request){REQUEST_ENTER_ROOT, RESULT_NONE, ROOT_NODE, NO_ATTACHMENT});
        return;
    }
    if (size.lanes > 1 && agent->nodes[outcome->task].is_main)
        request_make(agent, (search_request){REQUEST_BACKGROUND, RESULT_NONE, outcome->task + 1, NO_ATTACHMENT});
    if (!outcome->rests)
        start_task(agent, size, outcome->task);
}

static NOINLINE void reject_outcome(agent_context *agent, const search_outcome *outcome)
{
    agent_state *state = agent->state;
    if (outcome->disposition == SEARCH_AWAITS) { /* B33 */
        state->limit = NO_NODE;
        state->flags |= AGENT_UNLIMITED | AGENT_CAUSED_LATENT;
        abort_left_tasks(agent, bounds_of(agent->program), outcome->left_lanes, true);
        return;
    }
    drop_request(state);
    if (agent->traced)
        trace_dropped_request(agent, outcome->disposition == SEARCH_DISCARDED
                                         ? "drops the request: its branch has no task to start"
                                         : "drops the request: the task ignores restarts");
}

static ALWAYS_INLINE void serve(agent_context *agent, loop_bounds size)
{
    const search_outcome *outcome = search_cached(agent, size);
    if (outcome->disposition == SEARCH_COMMITS)
        commit(agent, size, outcome);
    else
        reject_outcome(agent, outcome);
    if (agent->workspace->search_writes.count)
        agent_announce_search_writes(agent);
}

void agent_serve_request(agent_context *agent)
{
    serve(agent, bounds_of(agent->program));
}

void agent_serve_narrow_request(agent_context *agent)
{
    serve(agent, NARROW);
}

/* Services' countdowns outlive a stop, and must not depend on when the agent happened to be visited last. */
static void count_skipped_ticks(agent_context *agent)
{
    int64_t settled = state_clock(agent->state, sim_settled_time(agent->world));
    BITS_EACH (index, word, agent->program->attachment_words, agent->active[word]) {
        const struct attachment *attachment = &agent->attachments[index];
        if (attachment->behaviour->skip_time)
            attachment->behaviour->skip_time(state_words(agent, attachment), settled - agent->state->last_upkeep);
    }
    agent->state->last_upkeep = settled;
}

void agent_stop(agent_context *agent)
{
    agent_state *state = agent->state;
    count_skipped_ticks(agent);
    BITS_EACH (attachment, word, agent->program->attachment_words, agent->active[word])
        attachment_deactivate(agent, (attachment_index)attachment);
    for (lane *each = agent->lanes + agent->program->lane_count; each-- > agent->lanes;) {
        if (each->state == LANE_RUNNING)
            abort_task(agent, each, NO_REQUEST, false);
        else if (each->state == LANE_AWAITED)
            agent_send_task_event(agent, agent->out, each->task, EVENT_FINISH, RESULT_ABORTED);
        each->state = LANE_IDLE;
    }
    search_leave_all(agent);
    agent_send_done(agent, RESULT_ABORTED);
    drop_request(state);
    state->current = state->subtree_root = NO_NODE;
    state->flags = (uint8_t)((state->flags | AGENT_OVER) & ~AGENT_UNSTARTED);
}
