#include "core/run/agent/describe.h"

#include "core/tree/node_params.h"

#include <math.h>

result attachment_verdict(agent_context *agent, const struct attachment *attachment)
{
    if (attachment->behaviour->verdict)
        return attachment->behaviour->verdict(agent, attachment);
    bool used_last_answers = agent->uses_last_answers;
    agent->uses_last_answers = true;
    agent->lacked_answer = false;
    bool value = attachment_holds(agent, attachment);
    agent->uses_last_answers = used_last_answers;
    return agent->lacked_answer ? RESULT_NONE : value ? RESULT_SUCCESS : RESULT_FAILURE;
}

abort_mode attachment_declared_aborts(const agent_context *agent, const struct attachment *attachment)
{
    return node_aborts(agent->program->tree.attachment_labels.items[attachment->index].def);
}

/* The tag or the token that it is about, or NULL. */
static const char *subject_of(const agent_context *agent, const struct attachment *attachment)
{
    const node_def *def = agent->program->tree.attachment_labels.items[attachment->index].def;
    const char *tag = node_name_of(def, NAMES_COOLDOWN_TAG);
    return tag ? tag : node_name_of(def, NAMES_TOKEN);
}

void attachment_introduce(const agent_context *agent, const struct attachment *attachment, buffer *out)
{
    const node_label *label = &agent->program->tree.attachment_labels.items[attachment->index];
    buffer_printf(out, "%s", label->def->type->name);
    if (strcmp(label->name, label->def->type->name) != 0)
        buffer_printf(out, " %s", label->name);
    if (subject_of(agent, attachment))
        buffer_printf(out, " %s", subject_of(agent, attachment));
}

void attachment_describe(agent_context *agent, const struct attachment *attachment, buffer *out)
{
    attachment_introduce(agent, attachment, out);
    buffer_printf(out, subject_of(agent, attachment) ? ", " : ": ");
    attachment->behaviour->describe(agent, attachment, out);
}

static bool explains(const agent_context *agent, const struct attachment *service, const struct attachment *decorator)
{
    for (attachment_index index = decorator->index; index < decorator->end; index++) {
        const node_def *def = agent->program->tree.attachment_labels.items[index].def;
        PARAMS_EACH (info, def->type)
            if (info->kind == PARAM_KEY && node_param_at(def, info)->key != KEY_NONE &&
                service->behaviour->explains_key(service, node_param_at(def, info)->key))
                return true;
    }
    return false;
}

void attachment_describe_writers(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    BITS_EACH (index, word, agent->program->attachment_words, agent->active[word]) {
        const struct attachment *service = &agent->attachments[index];
        if (service->behaviour->explains_key && explains(agent, service, decorator)) {
            buffer_printf(out, "; ");
            attachment_describe(agent, service, out);
        }
    }
}

bool task_describe_obstacle(const agent_context *agent, node_index index, buffer *out)
{
    const program_node *task = &agent->nodes[index];
    size_t before = out->size;
    if (task->is_task && task->behaviour->describe_obstacle)
        task->behaviour->describe_obstacle(agent, task, out);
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
