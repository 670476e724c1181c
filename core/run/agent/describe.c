#include "core/run/agent/describe.h"

#include "core/run/nodes/nodes.h"

#include <math.h>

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
