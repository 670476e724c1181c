#include "core/run/persist/validate.h"

#include "core/base/bits.h"
#include "core/base/limits.h"
#include "core/run/program/behaviour.h"

static bool is_entered_main(const agent_state *state, const struct program *program, node_index node)
{
    return program->nodes[node].is_main && program_contains(program, program->nodes[node].parent, state->current);
}

bool state_allows_takeover(const agent_state *state, const struct program *program, node_index node)
{
    if (state->current == NO_NODE || node > state->current)
        return false;
    for (; node != ROOT_NODE; node = program->nodes[node].parent) {
        const node_type *type = program_node_type(program, program->nodes[node].parent);
        if (type->role == ROLE_TASK || type->is_parallel || type->order_varies)
            return false;
        if (program_contains(program, program->nodes[node].parent, state->current))
            return true;
    }
    return false;
}

static bool lane_fits(lane *each, const struct program *program, node_index task)
{
    const program_node *node = &program->nodes[task];
    const task_behaviour *behaviour = node->behaviour;
    each->task = task;
    if (each->state == LANE_IDLE)
        return true;
    if (node->is_main && each->main_result != RESULT_NONE)
        return false;
    if (each->state == LANE_AWAITED)
        return node->latent_abort;
    bool waits = behaviour->progress && each->value >= -LIMIT_CLOCK_MICROS && each->value <= 2 * LIMIT_CLOCK_MICROS;
    return each->state == LANE_RUNNING && (behaviour->by_game || waits);
}

/* Also says which task each lane has: the current one, and the main tasks that it is in the background of. */
static bool lanes_fit(agent_state *state, const struct program *program)
{
    lane *lanes = state_lanes(state, program);
    uint32_t used = state->current == NO_NODE ? 0 : program->nodes[state->current].lane + 1U;
    for (uint32_t number = used; number < program->lane_count; number++)
        if (lanes[number].state != LANE_IDLE)
            return false;
    if (used && !lane_fits(&lanes[used - 1], program, state->current))
        return false;
    for (node_index node = state->current; node != NO_NODE; node = program->nodes[node].parent)
        if (program->nodes[node].is_background &&
            !lane_fits(&lanes[program->nodes[node].lane - 1], program, program->nodes[node].parent + 1))
            return false;
    return true;
}

/* B88 */
static bool is_switch(const agent_state *state, const struct program *program, node_index child)
{
    node_index parent = program->nodes[child].parent;
    return program_node_type(program, parent)->order_varies && program_contains(program, parent, state->current);
}

static bool request_fits(const agent_state *state, const struct program *program)
{
    node_index index = state->pending.node;
    if (state->pending.kind == REQUEST_NONE || index == NO_NODE)
        return state->pending.kind == REQUEST_NONE;
    const program_node *node = &program->nodes[index];
    const lane *own = &state_lanes(state, program)[node->lane];
    bool is_inner = index != ROOT_NODE && !program->nodes[node->parent].is_task;
    bool is_in = is_inner && !node->is_main && program_contains(program, index, state->current);
    switch (state->pending.kind) {
    case REQUEST_ENTER_ROOT:
        return index == (state->current == NO_NODE ? ROOT_NODE : state->subtree_root);
    case REQUEST_TASK_ENDED:
        return is_in && index == state->current && own->state == LANE_IDLE && state->pending.result != RESULT_NONE;
    case REQUEST_BACKGROUND:
        return node->is_background && index - 1 == state->current;
    case REQUEST_MAIN_ENDED:
        return is_entered_main(state, program, index) && own->main_result != RESULT_NONE &&
               state->pending.result != RESULT_NONE;
    case REQUEST_SELF_ABORT: /* A claim on a main task aborts the parallel, which may be a root. */
        return !node->is_main && program_contains(program, index, state->current);
    default:
        return is_in || (is_inner && is_switch(state, program, index)) || state_allows_takeover(state, program, index);
    }
}

static bool may_be_active(const agent_state *state, const struct program *program, const struct attachment *attachment)
{
    bool is_in = program_contains(program, attachment->node, state->current);
    if (attachment->is_service)
        return is_in || attachment->node == ROOT_NODE || attachment->node == state->subtree_root;
    return state_has_entered(state, program, attachment->node)
               ? attachment->aborts & ABORTS_SELF
               : attachment->aborts & ABORTS_LOWER_PRIORITY && state_allows_takeover(state, program, attachment->node);
}

bool state_make_consistent(agent_state *state, const struct program *program)
{
    if (state->current != NO_NODE && !program->nodes[state->current].is_task)
        return false;
    if (state->subtree_root != NO_NODE && state->current == NO_NODE)
        return false;
    bool idle = state->flags & (AGENT_OVER | AGENT_UNSTARTED);
    if ((idle && (state->current != NO_NODE || state->pending.kind != REQUEST_NONE)) || !lanes_fit(state, program) ||
        !request_fits(state, program))
        return false;
    uint64_t *active = state_active(state);
    BITS_EACH (index, word, program->attachment_words, active[word])
        if (idle || !may_be_active(state, program, &program->attachments[index]))
            bits_remove(active, index);
    return true;
}

bool state_is_consistent(const agent_state *state, const struct program *program, agent_state *scratch)
{
    return state_make_consistent(memcpy(scratch, state, program->state_bytes), program) &&
           memcmp(state_active(scratch), state_active(state), program->attachment_words * sizeof(uint64_t)) == 0;
}
