#include "core/run/lifecycle/reload_observers.h"

#include "core/run/agent/attachments.h"
#include "core/run/persist/validate.h"

/* ---- The plan ---- */

static bool enums_differ(const migration *change)
{
    for (uint32_t i = 0; i < change->keys->keys.count; i++) {
        key_index target = change->keys->keys.items[i].target;
        if (target == KEY_NONE)
            continue;
        text_list old = change->from->tree.layout.keys[i].values, edited = change->to->tree.layout.keys[target].values;
        for (uint32_t word = 0; word < old.count; word++)
            if (word >= edited.count || strcmp(old.items[word], edited.items[word]) != 0)
                return true;
    }
    return false;
}

static bool has_same_decorators(const migration *change, node_index old_node, node_index new_node)
{
    const program_node *old = &change->from->nodes[old_node], *edited = &change->to->nodes[new_node];
    uint32_t count = (uint32_t)(old->first_service - old->first_attachment);
    bool same = count == (uint32_t)(edited->first_service - edited->first_attachment);
    for (uint32_t i = 0; same && i < count; i++)
        same = migration_find_unedited(change, old->first_attachment + i) == edited->first_attachment + i;
    return same;
}

static bool list_observers(observer_plan *plan, const migration *change, const attachment_index *former_attachments,
                           const node_index *former_nodes)
{
    for (uint32_t index = 0; index < change->to->attachment_count; index++) {
        const struct attachment *attachment = &change->to->attachments[index];
        reloaded_observer next = {.index = (attachment_index)index,
                                  .former = former_attachments[index],
                                  .former_node = former_nodes[attachment->node]};
        next.is_edited = next.former == NO_ATTACHMENT || migration_find_unedited(change, next.former) != index;
        plan->handles_differ |= !next.is_edited && change->from->attachments[next.former].handle != attachment->handle;
        if (attachment->aborts == ABORTS_NONE)
            continue;
        next.node_is_edited =
            next.former_node == NO_NODE || !has_same_decorators(change, next.former_node, attachment->node);
        if (!ARRAY_PUSH(plan->observers, next))
            return false;
    }
    return true;
}

bool observer_plan_make(observer_plan *plan, const migration *change)
{
    const struct program *from = change->from, *to = change->to;
    size_t bytes = ((size_t)to->node_count + to->attachment_count) * sizeof(uint16_t);
    node_index *former_nodes = malloc(bytes);
    if (!former_nodes)
        return false;
    memset(former_nodes, 0xFF, bytes); /* NO_NODE and NO_ATTACHMENT. */
    attachment_index *former_attachments = former_nodes + to->node_count;
    for (uint32_t index = 0; index < from->node_count; index++) {
        const node_match *now = tree_match_find(change->match, from->tree.node_labels.items[index].id);
        if (now && !now->is_gone && map_get(&to->tree.node_by_id, now->id) != MAP_MISSING)
            former_nodes[map_get(&to->tree.node_by_id, now->id)] = (node_index)index;
    }
    for (uint32_t index = 0; index < from->attachment_count; index++)
        if (migration_find_attachment(change, index) != NO_ATTACHMENT)
            former_attachments[migration_find_attachment(change, index)] = (attachment_index)index;
    plan->enums_differ = enums_differ(change);
    bool listed = list_observers(plan, change, former_attachments, former_nodes);
    free(former_nodes);
    return listed;
}

void observer_plan_free(observer_plan *plan)
{
    ARRAY_FREE(plan->observers);
}

/* ---- One agent ---- */

/* RESULT_NONE if only the game can tell. */
static result test_decorator(agent_context *agent, const struct attachment *outermost)
{
    for (uint32_t index = outermost->index; index < outermost->end; index++)
        if (agent->attachments[index].asked_offset)
            return RESULT_NONE;
    return attachment_holds(agent, outermost) ? RESULT_SUCCESS : RESULT_FAILURE;
}

static result test_decorators(agent_context *agent, node_index index)
{
    const program_node *node = &agent->nodes[index];
    result all = RESULT_SUCCESS;
    for (uint32_t i = node->first_attachment; i < node->first_service && all != RESULT_FAILURE;
         i = agent->attachments[i].end) {
        result one = test_decorator(agent, &agent->attachments[i]);
        all = one == RESULT_SUCCESS ? all : one;
    }
    return all;
}

static bool is_observed(const agent_context *agent, node_index index)
{
    bool any = false;
    for (uint32_t i = agent->nodes[index].first_attachment; i < agent->nodes[index].first_service; i++)
        any |= bits_has(agent->active, i);
    return any;
}

static bool begins_to_watch(const reloaded_observer *each, const agent_context *before, const agent_context *after)
{
    const struct attachment *observer = &after->attachments[each->index];
    bool was_watching = each->former != NO_ATTACHMENT && bits_has(before->active, each->former);
    bool was_passed = !each->is_edited && each->former_node < before->state->current;
    return (was_watching || (!was_passed && agent_is_in(after, after->nodes[observer->node].parent))) &&
           observer->aborts & ABORTS_LOWER_PRIORITY &&
           state_allows_takeover(after->state, after->program, observer->node);
}

/* A branch that was open before the edit has had its turn, and has failed or ended. It gets no other. */
static bool may_have_opened(const reloaded_observer *each, agent_context *before, agent_context *after)
{
    if (test_decorators(after, after->attachments[each->index].node) == RESULT_FAILURE)
        return false;
    if (each->former_node == NO_NODE || !is_observed(before, each->former_node))
        return true;
    result formerly = test_decorators(before, each->former_node);
    return formerly == RESULT_FAILURE || (formerly == RESULT_NONE && each->node_is_edited);
}

/* The running branch is unedited, so this can only follow from an enum that has lost a value or has another order. */
static bool has_turned_false(const reloaded_observer *each, agent_context *before, agent_context *after)
{
    return each->former != NO_ATTACHMENT &&
           test_decorator(after, &after->attachments[after->attachments[each->index].outermost]) == RESULT_FAILURE &&
           test_decorator(before, &before->attachments[before->attachments[each->former].outermost]) == RESULT_SUCCESS;
}

/* A game pairs the start and the end of a service or an observer by the node's handle, which depends on its position
 * among its namesakes. So it hears of one that moves, although nothing changes for the agent. */
static void announce_moved(const migration *change, agent_context *before, agent_context *after, bool starts)
{
    BITS_EACH (index, word, change->from->attachment_words, before->active[word]) {
        attachment_index kept = migration_find_unedited(change, index);
        const struct attachment *old = &before->attachments[index];
        if (kept == NO_ATTACHMENT || !bits_has(after->active, kept) || old->handle == after->attachments[kept].handle)
            continue;
        if (starts)
            agent_send(after, after->out, &after->attachments[kept],
                       old->is_service ? EVENT_ACTIVATED : EVENT_OBSERVER_ACTIVATED, RESULT_NONE);
        else
            agent_send(before, before->out, old, old->is_service ? EVENT_DEACTIVATED : EVENT_OBSERVER_DEACTIVATED,
                       RESULT_NONE);
    }
}

void observers_follow_reload(const observer_plan *plan, const migration *change, agent_context *before,
                             agent_context *after, reaction_array *reactions)
{
    /* All ends come first, since one attachment may get the handle that another had. */
    if (plan->handles_differ) {
        announce_moved(change, before, after, false);
        announce_moved(change, before, after, true);
    }
    node_index reacting = NO_NODE; /* One observer of a node is enough. */
    ARRAY_EACH (each, plan->observers) {
        node_index node = after->attachments[each->index].node;
        bool is_in = agent_is_in(after, node), is_active = bits_has(after->active, each->index);
        bool begins = !is_in && !is_active && begins_to_watch(each, before, after);
        if (begins)
            attachment_activate(after, each->index);
        if (node == reacting || !(begins || (is_active && (each->node_is_edited || plan->enums_differ))) ||
            !(is_in ? has_turned_false(each, before, after) : may_have_opened(each, before, after)))
            continue;
        reacting = node;
        due_reaction due = {after->row, after->program->tree.attachment_labels.items[each->index].id};
        after->chunk->failed |= !ARRAY_PUSH(*reactions, due);
    }
}
