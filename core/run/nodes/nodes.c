#include "core/run/nodes/nodes.h"

#include <math.h>

static const item_behaviour *const item_behaviours[NODE_KIND_COUNT] = {
    [DECORATOR_BLACKBOARD] = &blackboard_behaviour,
    [DECORATOR_CHECK_TAGS] = &check_tags_behaviour,
    [DECORATOR_COMPARE_KEYS] = &compare_keys_behaviour,
    [DECORATOR_COMPOSITE] = &composite_behaviour,
    [DECORATOR_CONDITIONAL_LOOP] = &conditional_loop_behaviour,
    [DECORATOR_CONE_CHECK] = &cone_check_behaviour,
    [DECORATOR_COOLDOWN] = &cooldown_behaviour,
    [DECORATOR_DOES_PATH_EXIST] = &does_path_exist_behaviour,
    [DECORATOR_FORCE_SUCCESS] = &force_success_behaviour,
    [DECORATOR_IS_AT_LOCATION] = &is_at_location_behaviour,
    [DECORATOR_IS_OF_CLASS] = &is_of_class_behaviour,
    [DECORATOR_KEEP_IN_CONE] = &keep_in_cone_behaviour,
    [DECORATOR_LOOP] = &loop_behaviour,
    [DECORATOR_SET_TAG_COOLDOWN] = &set_tag_cooldown_behaviour,
    [DECORATOR_TAG_COOLDOWN] = &tag_cooldown_behaviour,
    [DECORATOR_TIME_LIMIT] = &time_limit_behaviour,
    [DECORATOR_CUSTOM] = &custom_behaviour,
    [SERVICE_CUSTOM] = &service_behaviour,
};

static const task_behaviour *const task_behaviours[NODE_KIND_COUNT] = {
    [TASK_ACTION] = &action_behaviour,
    [TASK_WAIT] = &wait_behaviour,
    [TASK_WAIT_BLACKBOARD_TIME] = &wait_behaviour,
    [TASK_FINISH_WITH_RESULT] = &finish_with_result_behaviour,
    [TASK_SET_KEY] = &set_key_behaviour,
    [TASK_SET_TAG_COOLDOWN] = &set_tag_cooldown_task_behaviour,
    [TASK_RUN_BEHAVIOR] = &subtree_behaviour,
    [TASK_RUN_BEHAVIOR_DYNAMIC] = &subtree_behaviour,
    [TASK_MOVE_TO] = &move_to_behaviour,
};

void node_prepare(flat_node *node)
{
    const task_behaviour *behaviour = node->behaviour = task_behaviours[node->kind];
    node->by_game = behaviour && behaviour->by_game;
    node->progresses = behaviour && behaviour->progress;
    node->schedules = behaviour && behaviour->schedule;
}

void item_prepare(flat_item *item)
{
    const item_behaviour *general = item_behaviours[item->kind];
    const item_behaviour *variant = general->variant ? general->variant(item) : NULL;
    item->behaviour = variant ? variant : general;
    item->holds = item->behaviour->holds;
    item->activate = item->behaviour->activate;
    item->deactivate = item->behaviour->deactivate;
    item->update = item->behaviour->update;
    item->schedule = item->behaviour->schedule;
}

static result composite_verdict(agent *self, const flat_item *item)
{
    result deciding = item->params->logic == LOGIC_OR ? RESULT_SUCCESS : RESULT_FAILURE;
    bool known = true, decided = false;
    for (const flat_item *operand = item + 1; !decided && operand < self->items + item->end;
         operand = self->items + operand->end) {
        result verdict = item_verdict(self, operand);
        known &= verdict != RESULT_NONE;
        decided = verdict == deciding;
    }
    if (!known && !decided)
        return RESULT_NONE;
    bool value = (decided == (deciding == RESULT_SUCCESS)) != (item->params->logic == LOGIC_NOT);
    return value != item->inverts ? RESULT_SUCCESS : RESULT_FAILURE;
}

result item_verdict(agent *self, const flat_item *item)
{
    if (item->kind == DECORATOR_COMPOSITE)
        return composite_verdict(self, item);
    bool recalled = self->recalls;
    self->recalls = true;
    self->guessed = false;
    bool value = item_holds(self, item);
    self->recalls = recalled;
    return self->guessed ? RESULT_NONE : value ? RESULT_SUCCESS : RESULT_FAILURE;
}

void item_introduce(const agent *self, const flat_item *item, buffer *out)
{
    const char *name = self->tree->item_labels[item->index].name, *type = node_types[item->kind].name;
    buffer_printf(out, "%s", type);
    if (strcmp(name, type) != 0)
        buffer_printf(out, " %s", name);
    if (item->params->tag)
        buffer_printf(out, " %s", item->params->tag);
}

void item_describe(agent *self, const flat_item *item, buffer *out)
{
    item_introduce(self, item, out);
    buffer_printf(out, item->params->tag ? ", " : ": ");
    item->behaviour->describe(self, item, out);
}

bool task_describe_obstacle(const agent *self, node_index index, buffer *out)
{
    const flat_node *task = &self->nodes[index];
    size_t before = out->size;
    if (task->kind == TASK_RUN_BEHAVIOR_DYNAMIC && task->subtree == NO_NODE)
        buffer_printf(out, "it has no tree to run for the tag %s", task->params->tag);
    else if (task->kind != TASK_MOVE_TO || self->world->move_to_as_action)
        return false;
    else if (!self->has_controller)
        buffer_printf(out, "the agent has no controller");
    else if (!board_is_set(self, task->params->key))
        board_describe(self, task->params->key, out);
    else if (!self->world->has_navigation)
        buffer_printf(out, "the world has no navigation data");
    return out->size != before;
}

void describe_seconds(int64_t micros, buffer *out)
{
    double seconds = (double)micros / (double)MICROS_PER_SECOND;
    buffer_printf(out, seconds < 100 ? "%.3g s" : "%.0f s", seconds);
}

static double to_hundredths(double value)
{
    return round(value * 100) / 100 + 0.0; /* The sum turns -0 into 0. */
}

void describe_position(vec3 at, buffer *out)
{
    buffer_printf(out, "[%.7g, %.7g, %.7g]", to_hundredths(at.x), to_hundredths(at.y), to_hundredths(at.z));
}
