#include "core/run/tick/visit.h"

#include "core/groups/contention.h"
#include "core/groups/shared_keys.h"
#include "core/run/agent/attachments.h"
#include "core/run/agent/blackboard.h"
#include "core/run/agent/commit.h"
#include "core/run/agent/custom_checks.h"
#include "core/run/agent/input_chain.h"
#include "core/run/agent/observers.h"
#include "core/run/persist/validate.h"
#include "core/run/senses/agent_noises.h"
#include "core/run/tick/prefetch.h"

static ALWAYS_INLINE void write_key(agent_context *agent, const agent_input *input)
{
    key_index key = key_of(agent, input);
    if (key == KEY_NONE)
        return;
    bool ignored = agent->state->flags & AGENT_OVER;
    if (input->author != AUTHOR_DRIVER || ignored) {
        blackboard_touch(agent, key);
        agent->workspace->touched_by_inputs++;
    }
    if (!ignored && blackboard_store_raw(agent, key, &input->value, &agent->world->input_texts)) {
        if (agent->traced)
            trace_written_key(agent, key, input->author);
        agent_key_changed(agent, key);
    }
}

/* B19, B33 */
static ALWAYS_INLINE void finish_run(agent_context *agent, loop_bounds size, int64_t token, result outcome)
{
    for (uint32_t i = 0; i < size.lanes; i++) {
        lane *each = &agent_lanes(agent, size)[i];
        if (each->state == LANE_IDLE || each->value != token || !agent->nodes[each->task].by_game)
            continue;
        if (each->state == LANE_RUNNING) {
            agent_end_task(agent, each, outcome);
        } else {
            each->state = LANE_IDLE;
            agent_send_task_event(agent, agent->out, each->task, EVENT_FINISH, RESULT_ABORTED);
        }
        return;
    }
}

/* B75. The agent already has the program with the new tree; what is left is to restart the tasks that run another. */
static NOINLINE void restart_subtrees(agent_context *agent, name_id tag, name_id tree)
{
    const node_label *labels = agent->program->tree.node_labels.items;
    node_index root = agent->state->subtree_root != NO_NODE ? agent->state->subtree_root : agent->state->current;
    for (; root != NO_NODE && root != ROOT_NODE; root = agent->nodes[root].parent) {
        node_index task = agent->nodes[root].parent;
        if (labels[task].tag == tag && (tree ? labels[root].tree != tree : agent->nodes[task].subtree != root))
            request_restart(agent, task, NO_ATTACHMENT);
    }
}

static NOINLINE void publish(agent_context *agent, name_id condition, result answer)
{
    uint32_t offset = program_use(agent->program, condition)->published_offset;
    if (offset) {
        *(uint8_t *)state_at(agent->state, offset) = (uint8_t)answer;
        return;
    }
    /* A subtree that the agent is given later may need it. */
    dormant_entry published = {dormant_answer_id(sim_text(agent->world, condition)), answer, 0};
    span old = text_pool_read(&agent->chunk->text_pool, agent->state->dormant);
    buffer *list = &agent->workspace->bytes;
    buffer_clear(list);
    for (size_t i = 0; i < dormant_count(old); i++) {
        dormant_entry entry = dormant_at(old, i);
        if (entry.id == published.id && entry.value == answer)
            return;
        if (entry.id != published.id)
            buffer_put(list, &entry, sizeof entry);
    }
    if (answer != RESULT_NONE)
        buffer_put(list, &published, sizeof published);
    agent->chunk->failed |= list->failed;
    agent->state->dormant = text_pool_store(&agent->chunk->text_pool, buffer_span(list));
}

static NOINLINE void let_observer_react(agent_context *agent, uint64_t id)
{
    uint32_t index = map_get(&agent->program->tree.attachment_by_id, id);
    if (index == MAP_MISSING || !bits_has(agent->active, index))
        return;
    const struct attachment *observer = &agent->attachments[index];
    /* One that is due reacts in this visit's update anyway, and must not ask the game twice. */
    if (!observer->behaviour->is_due || !observer->behaviour->is_due(agent, observer))
        observer_react(agent, observer);
}

static ALWAYS_INLINE void apply_input(agent_context *agent, loop_bounds size, const agent_input *input)
{
    int64_t number;
    memcpy(&number, &input->value, sizeof number);
    if (input->kind == AGENT_INPUT_KEY)
        write_key(agent, input);
    else if (input->kind == AGENT_INPUT_FINISH)
        finish_run(agent, size, number, input->detail);
    else if (input->kind ==
             AGENT_INPUT_COOLDOWN) /* It belongs to the actor, so it counts even when the agent is over. */
        cooldown_start(state_at(agent->state, program_use(agent->program, input->name)->tag_offset), agent->world->now,
                       number, input->detail);
    else if (input->kind == AGENT_INPUT_PUBLISH)
        publish(agent, input->name, input->detail);
    else if (input->kind == AGENT_INPUT_SUBTREE)
        restart_subtrees(agent, input->name, (name_id)number);
    else if (input->kind == AGENT_INPUT_STOP && !(agent->state->flags & AGENT_OVER))
        agent_stop(agent);
    else if (input->kind == AGENT_INPUT_REACT)
        let_observer_react(agent, (uint64_t)number);
}

/* After the inputs, so that no key is left holding such an actor. */
static NOINLINE void clear_removed_actors(agent_context *agent)
{
    for (key_index key = 0; key < agent->program->key_count && !(agent->state->flags & AGENT_OVER); key++) {
        if (!sim_clears_key(agent->world, agent->state, &agent->program->keys[key]))
            continue;
        blackboard_store(agent, key, &(key_value){.type = KEY_ACTOR, .cleared = true});
        blackboard_touch(agent, key);
        if (agent->traced)
            trace_key(agent, key, "the removal of its actor", "");
        agent_key_changed(agent, key);
    }
}

/* B76. The first writes are the initial values, which the start may read. Returns the input after them. */
static NOINLINE uint32_t start(agent_context *agent)
{
    uint32_t next = agent->first_input;
    for (const agent_input *input; (input = input_at(agent, next)) && input->kind == AGENT_INPUT_KEY;
         next = input->link)
        write_key(agent, input);
    agent->state->flags &= (uint8_t)~AGENT_UNSTARTED;
    agent->state->last_upkeep = agent->clock - agent->world->dt;
    agent_start_tree(agent, ROOT_NODE, agent->state->last_upkeep);
    return next;
}

/* B33 */
static inline bool awaits_abort(const agent_context *agent, loop_bounds size)
{
    for (uint32_t i = 0; i < size.lanes; i++)
        if (agent_lanes(agent, size)[i].state == LANE_AWAITED)
            return true;
    return false;
}

enum { UNUSUAL_FLAGS = AGENT_UNSTARTED | AGENT_PAUSED | AGENT_NO_CONTROLLER };

/* A visit is compiled several times, with some of these as constants. */
typedef struct visit_kind {
    loop_bounds size;
    bool narrow, elaborate;
    bool ordinary; /* The agent has none of the UNUSUAL_FLAGS, none is traced singly, and this tick clears no keys and
                      is no flush. */
} visit_kind;

static inline bool is_parked(const agent_context *agent, visit_kind kind)
{
    return kind.elaborate && agent->parked;
}

static ALWAYS_INLINE void apply_inputs(agent_context *agent, visit_kind kind, uint32_t next)
{
    if (!kind.ordinary && (agent->state->flags & (AGENT_UNSTARTED | AGENT_PAUSED)) == AGENT_UNSTARTED &&
        !agent->world->in_flush)
        next = start(agent);
    while (next != NO_INPUT && !is_parked(agent, kind)) {
        const agent_input *input = &agent->workspace->inputs.items[next];
        next = input->link;
        if (kind.elaborate)
            agent->next_input = next;
        apply_input(agent, kind.size, input);
    }
    if (!kind.ordinary && agent->world->cleared_actors.count)
        clear_removed_actors(agent);
}

/* Phases 2 to 4. */
static ALWAYS_INLINE void advance(agent_context *agent, visit_kind kind, agent_state *state)
{
    int64_t elapsed = agent->clock - state->last_upkeep;
    ASSERT(elapsed >= 0);
    state->last_upkeep = agent->clock;
    BITS_EACH (attachment, word, kind.size.attachment_words, state_active(state)[word] & agent->program->polled[word])
        if (bits_has(state_active(state), attachment)) /* What a service writes may end an observer (B25). */
            agent->attachments[attachment].behaviour->update(agent, &agent->attachments[attachment], elapsed);
    if (kind.elaborate && agent->program->observing_count && !awaits_abort(agent, kind.size))
        agent_update_composites(agent);
    if (state->pending.kind != REQUEST_NONE && !is_parked(agent, kind) && !awaits_abort(agent, kind.size))
        (kind.narrow ? agent_serve_narrow_request : agent_serve_request)(agent);
    for (uint32_t i = 0; i < kind.size.lanes && !is_parked(agent, kind); i++) {
        lane *each = &agent_lanes(agent, kind.size)[i];
        if (each->state != LANE_RUNNING)
            continue;
        const program_node *task = &agent->nodes[each->task];
        result outcome = task->behaviour->progress ? task->behaviour->progress(agent, task, each) : RESULT_NONE;
        if (outcome != RESULT_NONE)
            agent_end_task(agent, each, outcome);
    }
}

/* Says when the agent must next be visited, if no input comes first. */
static ALWAYS_INLINE void schedule(agent_context *agent, visit_kind kind, const agent_state *state)
{
    loop_bounds size = kind.size;
    struct chunk *chunk = agent->chunk;
    agent->wake = WAKE_NEVER;
    agent->polls = agent->has_facing_cone = false;
    cones_forget_others(&chunk->cones, agent->row);
    if (chunk->watches)
        watches_forget(chunk->watches, agent->row);
    if (!(state->flags & (AGENT_OVER | AGENT_PAUSED))) {
        BITS_EACH (attachment, word, size.attachment_words, state_active(state)[word] & agent->program->polled[word])
            agent->attachments[attachment].behaviour->schedule(agent, &agent->attachments[attachment]);
        for (uint32_t i = 0; i < size.lanes; i++) {
            const lane *each = &agent_lanes(agent, size)[i];
            if (each->state == LANE_RUNNING && agent->nodes[each->task].behaviour->schedule)
                agent->nodes[each->task].behaviour->schedule(agent, &agent->nodes[each->task], each);
        }
        if (kind.elaborate && agent->program->observing_count)
            agent_schedule_composites(agent);
        if (state->pending.kind != REQUEST_NONE && !awaits_abort(agent, size))
            wake_next_tick(agent);
    }
    if (!agent->has_facing_cone)
        cones_forget_first(&chunk->cones, agent->row);
    if (agent->wake == WAKE_NEVER)
        chunk_clear_wake(chunk, agent->row);
    else
        chunk_set_wake(chunk, agent->row,
                       agent->world->now + (agent->wake > agent->clock ? agent->wake - agent->clock : 0));
}

static ALWAYS_INLINE void visit(agent_context *agent, visit_kind kind, const planned_visit *plan)
{
    agent_state *state = plan->state;
    struct workspace *workspace = agent->workspace;
    ASSERT(actor_is_live(&agent->world->actors, state->actor) && !agent->parked);
    uint32_t first_event = agent->out->count;
    size_t trace_size = agent->chunk->output.trace.size;
    if (kind.elaborate || !kind.ordinary)
        agent->first_input = plan->first_input;
    if (kind.elaborate) {
        agent->first_answer = agent->answer_cursor = plan->first_answer;
        memcpy(workspace->before_visit, state, agent->program->state_bytes);
    }

    apply_inputs(agent, kind, plan->first_input);
    bool is_flush = !kind.ordinary && agent->world->in_flush;
    if (!(state->flags & (AGENT_OVER | AGENT_PAUSED)) && !is_parked(agent, kind) && !is_flush)
        advance(agent, kind, state);

    bool contends = kind.elaborate && workspace->effects.count && contention_end_visit(agent);
    if (is_parked(agent, kind) || contends) {
        memcpy(state, workspace->before_visit, agent->program->state_bytes);
        agent->out->count = first_event;
        agent_take_back_noises(agent);
        agent->chunk->output.trace.size = trace_size;
        agent->chunk->failed |= !contends && !ARRAY_PUSH(agent->chunk->checks.parked, agent->parking);
        agent->parked = false;
        agent->next_input = NO_INPUT;
        workspace->touched.count = workspace->touched_by_inputs = 0;
        workspace->visits--;
        return;
    }
    if (workspace->touched.count || (kind.elaborate && bits_has(agent->chunk->checks.rewound, agent->row))) {
        if (agent->program->shares_keys && workspace->touched.count != workspace->touched_by_inputs)
            shared_keys_note_writes(agent);
        agent_report_keys(agent);
        workspace->touched.count = workspace->touched_by_inputs = 0;
    }
    if (agent->out != &workspace->events)
        chunk_claim_events(agent->chunk, agent->row, first_event);
    ASSERT(state_is_consistent(state, agent->program, workspace->before_search));
    if (!is_flush)
        schedule(agent, kind, state);
}

static NOINLINE void visit_any(agent_context *agent, const planned_visit *plan)
{
    agent_take_row(agent, plan->row, plan->state);
    agent_find_trace(agent);
    visit(agent, (visit_kind){.size = bounds_of(plan->program), .elaborate = plan->program->is_elaborate}, plan);
}

/* Goes on while the agents are ordinary and have the same tree. Returns the next visit. */
static ALWAYS_INLINE const planned_visit *visit_ordinary(agent_context *agent, visit_kind kind,
                                                         const planned_visit *plan, const planned_visit *end,
                                                         prefetch_list *ahead)
{
    const sim *world = agent->world;
    agent->has_controller = true;
    do {
        prefetch_for_visit(world, plan, ahead);
        agent_state *state = plan->state;
        agent->state = state;
        agent->active = state_active(state);
        agent->lanes = agent_lanes(agent, kind.size);
        agent->clock = world->now - state->clock_base;
        agent->row = plan->row;
        visit(agent, kind, plan);
    } while (++plan < end && plan->program == agent->program && !(plan->state->flags & UNUSUAL_FLAGS));
    return plan;
}

static NOINLINE const planned_visit *visit_narrow(agent_context *agent, const planned_visit *plan,
                                                  const planned_visit *end, prefetch_list *ahead)
{
    return visit_ordinary(agent, (visit_kind){NARROW, .narrow = true, .ordinary = true}, plan, end, ahead);
}

static NOINLINE const planned_visit *visit_narrow_elaborate(agent_context *agent, const planned_visit *plan,
                                                            const planned_visit *end, prefetch_list *ahead)
{
    return visit_ordinary(agent, (visit_kind){NARROW, .narrow = true, .elaborate = true, .ordinary = true}, plan, end,
                          ahead);
}

static NOINLINE const planned_visit *visit_wide(agent_context *agent, const planned_visit *plan,
                                                const planned_visit *end, prefetch_list *ahead)
{
    return visit_ordinary(
        agent, (visit_kind){bounds_of(agent->program), .elaborate = agent->program->is_elaborate, .ordinary = true},
        plan, end, ahead);
}

void agents_visit(agent_context *agent, uint32_t first, uint32_t end, prefetch_list *ahead)
{
    const sim *world = agent->world;
    struct workspace *workspace = agent->workspace;
    const planned_visit *plan = workspace->planned.items + first, *last = workspace->planned.items + end;
    bool calm = !world->in_flush && !world->traced.count && !world->cleared_actors.count;
    workspace->touched.count = workspace->touched_by_inputs = 0;
    workspace->visits += end - first;
    while (plan < last) {
        agent_use_program(agent, plan->program);
        if (!calm || plan->state->flags & UNUSUAL_FLAGS) {
            prefetch_for_visit(world, plan, ahead);
            visit_any(agent, plan++);
        } else if (!is_narrow(plan->program)) {
            plan = visit_wide(agent, plan, last, ahead);
        } else {
            plan = (plan->program->is_elaborate ? visit_narrow_elaborate : visit_narrow)(agent, plan, last, ahead);
        }
    }
}
