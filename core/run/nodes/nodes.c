#include "core/run/nodes/nodes.h"

#include <math.h>

static const attachment_behaviour *const attachment_behaviours[NODE_KIND_COUNT] = {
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

void node_prepare(program_node *node)
{
    const task_behaviour *behaviour = node->behaviour = task_behaviours[node->kind];
    node->by_game = behaviour && behaviour->by_game;
    node->progresses = behaviour && behaviour->progress;
    node->schedules = behaviour && behaviour->schedule;
}

void attachment_prepare(struct attachment *attachment)
{
    const attachment_behaviour *general = attachment_behaviours[attachment->kind];
    const attachment_behaviour *variant = general->variant ? general->variant(attachment) : NULL;
    attachment->behaviour = variant ? variant : general;
    attachment->holds = attachment->behaviour->holds;
    attachment->activate = attachment->behaviour->activate;
    attachment->deactivate = attachment->behaviour->deactivate;
    attachment->update = attachment->behaviour->update;
    attachment->schedule = attachment->behaviour->schedule;
}

static result composite_verdict(agent_context *agent, const struct attachment *attachment)
{
    result deciding = attachment->params->logic == LOGIC_OR ? RESULT_SUCCESS : RESULT_FAILURE;
    bool known = true, decided = false;
    for (const struct attachment *operand = attachment + 1; !decided && operand < agent->attachments + attachment->end;
         operand = agent->attachments + operand->end) {
        result verdict = attachment_verdict(agent, operand);
        known &= verdict != RESULT_NONE;
        decided = verdict == deciding;
    }
    if (!known && !decided)
        return RESULT_NONE;
    bool value = (decided == (deciding == RESULT_SUCCESS)) != (attachment->params->logic == LOGIC_NOT);
    return value != attachment->inverts ? RESULT_SUCCESS : RESULT_FAILURE;
}

result attachment_verdict(agent_context *agent, const struct attachment *attachment)
{
    if (attachment->kind == DECORATOR_COMPOSITE)
        return composite_verdict(agent, attachment);
    bool used_last_answers = agent->uses_last_answers;
    agent->uses_last_answers = true;
    agent->lacked_answer = false;
    bool value = attachment_holds(agent, attachment);
    agent->uses_last_answers = used_last_answers;
    return agent->lacked_answer ? RESULT_NONE : value ? RESULT_SUCCESS : RESULT_FAILURE;
}

void attachment_introduce(const agent_context *agent, const struct attachment *attachment, buffer *out)
{
    const char *name = agent->program->attachment_labels[attachment->index].name,
               *type = node_types[attachment->kind].name;
    buffer_printf(out, "%s", type);
    if (strcmp(name, type) != 0)
        buffer_printf(out, " %s", name);
    if (attachment->params->tag)
        buffer_printf(out, " %s", attachment->params->tag);
}

void attachment_describe(agent_context *agent, const struct attachment *attachment, buffer *out)
{
    attachment_introduce(agent, attachment, out);
    buffer_printf(out, attachment->params->tag ? ", " : ": ");
    attachment->behaviour->describe(agent, attachment, out);
}

bool task_describe_obstacle(const agent_context *agent, node_index index, buffer *out)
{
    const program_node *task = &agent->nodes[index];
    size_t before = out->size;
    if (task->kind == TASK_RUN_BEHAVIOR_DYNAMIC && task->subtree == NO_NODE)
        buffer_printf(out, "it has no tree to run for the tag %s", task->params->tag);
    else if (task->kind != TASK_MOVE_TO || agent->world->move_to_as_action)
        return false;
    else if (!agent->has_controller)
        buffer_printf(out, "the agent has no controller");
    else if (!blackboard_is_set(agent, task->params->key))
        blackboard_describe(agent, task->params->key, out);
    else if (!agent->world->has_navigation)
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
