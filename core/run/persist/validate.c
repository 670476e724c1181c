/* What the search takes for granted about a record. Decoded state may be damaged, or from another version of the tree.
 */
#include "core/base/limits.h"
#include "core/run/nodes/nodes.h"
#include "core/run/persist/codec.h"

static bool is_entered_main(const record *state, const program *tree, node_index node)
{
    return tree->nodes[node].is_main && program_contains(tree, tree->nodes[node].parent, state->current);
}

bool record_allows_takeover(const record *state, const program *tree, node_index node)
{
    if (state->current == NO_NODE || node > state->current)
        return false;
    for (; node != ROOT_NODE; node = tree->nodes[node].parent) {
        const flat_node *parent = &tree->nodes[tree->nodes[node].parent];
        if (parent->is_task || parent->kind == NODE_SIMPLE_PARALLEL)
            return false;
        if (program_contains(tree, tree->nodes[node].parent, state->current))
            return true;
    }
    return false;
}

static bool lane_fits(lane *each, const program *tree, node_index task)
{
    const flat_node *node = &tree->nodes[task];
    const task_behaviour *behaviour = node->behaviour;
    each->task = task;
    if (each->state == LANE_IDLE)
        return true;
    if (node->is_main && each->main_result != RESULT_NONE)
        return false;
    if (each->state == LANE_AWAITED)
        return node->params->latent_abort;
    bool waits =
        behaviour == &wait_behaviour && each->value >= -LIMIT_CLOCK_MICROS && each->value <= 2 * LIMIT_CLOCK_MICROS;
    return each->state == LANE_RUNNING && (behaviour->by_game || waits);
}

/* Also says which task each lane has: the current one, and the main tasks that it is in the background of. */
static bool lanes_fit(record *state, const program *tree)
{
    lane *lanes = record_lanes(state, tree);
    uint32_t used = state->current == NO_NODE ? 0 : tree->nodes[state->current].lane + 1U;
    for (uint32_t number = used; number < tree->lane_count; number++)
        if (lanes[number].state != LANE_IDLE)
            return false;
    if (used && !lane_fits(&lanes[used - 1], tree, state->current))
        return false;
    for (node_index node = state->current; node != NO_NODE; node = tree->nodes[node].parent)
        if (tree->nodes[node].is_background &&
            !lane_fits(&lanes[tree->nodes[node].lane - 1], tree, tree->nodes[node].parent + 1))
            return false;
    return true;
}

static bool request_fits(const record *state, const program *tree)
{
    node_index index = state->pending.node;
    if (state->pending.kind == REQUEST_NONE || index == NO_NODE)
        return state->pending.kind == REQUEST_NONE;
    const flat_node *node = &tree->nodes[index];
    const lane *own = &record_lanes(state, tree)[node->lane];
    bool is_inner = index != ROOT_NODE && !tree->nodes[node->parent].is_task;
    bool is_in = is_inner && !node->is_main && program_contains(tree, index, state->current);
    switch (state->pending.kind) {
    case REQUEST_ENTER_ROOT:
        return index == (state->current == NO_NODE ? ROOT_NODE : state->subtree_root);
    case REQUEST_TASK_ENDED:
        return is_in && index == state->current && own->state == LANE_IDLE && state->pending.result != RESULT_NONE;
    case REQUEST_BACKGROUND:
        return node->is_background && index - 1 == state->current;
    case REQUEST_MAIN_ENDED:
        return is_entered_main(state, tree, index) && own->main_result != RESULT_NONE &&
               state->pending.result != RESULT_NONE;
    case REQUEST_SELF_ABORT:
        return is_in;
    default:
        return is_in || record_allows_takeover(state, tree, index);
    }
}

static bool may_be_active(const record *state, const program *tree, const flat_item *item)
{
    bool is_in = program_contains(tree, item->node, state->current);
    if (item->kind == SERVICE_CUSTOM)
        return is_in || item->node == ROOT_NODE || item->node == state->subtree_root;
    return is_in ? item->aborts & ABORTS_SELF
                 : item->aborts & ABORTS_LOWER_PRIORITY && record_allows_takeover(state, tree, item->node);
}

bool record_make_consistent(record *state, const program *tree)
{
    if (state->current != NO_NODE && !tree->nodes[state->current].is_task)
        return false;
    if (state->subtree_root != NO_NODE && state->current == NO_NODE)
        return false;
    bool idle = state->flags & (AGENT_OVER | AGENT_UNSTARTED);
    if ((idle && (state->current != NO_NODE || state->pending.kind != REQUEST_NONE)) || !lanes_fit(state, tree) ||
        !request_fits(state, tree))
        return false;
    uint64_t *active = record_active(state);
    BITS_EACH (index, word, tree->item_words, active[word])
        if (idle || !may_be_active(state, tree, &tree->items[index]))
            bits_remove(active, index);
    return true;
}
