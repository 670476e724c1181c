/* B53 to B55 and B67: the two decorators and the task that use a tag's cooldown. The mark is as in cooldown.c. */
#include "core/run/nodes/nodes.h"

static void tag_cooldown_set(agent_context *agent, const node_params *params, uint32_t tag_offset)
{
    cooldown_start(state_at(agent->state, tag_offset), agent->world->now, time_of(agent, params->duration),
                   params->add_to_existing);
}

static int64_t time_left(const agent_context *agent, const struct attachment *decorator)
{
    return cooldown_time(*(const cooldown_end *)state_at(agent->state, decorator->tag_offset)) - agent->world->now;
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    return time_left(agent, decorator) <= 0;
}

static void set_at(agent_context *agent, const struct attachment *decorator, uint8_t moment)
{
    if (decorator->params->starts == moment &&
        (decorator->params->activates || decorator->kind == DECORATOR_SET_TAG_COOLDOWN))
        tag_cooldown_set(agent, decorator->params, decorator->tag_offset);
}

static void enter(agent_context *agent, const struct attachment *decorator, bool repeat)
{
    (void)repeat;
    set_at(agent, decorator, STARTS_ON_ENTER);
}

static bool leave(agent_context *agent, const struct attachment *decorator)
{
    set_at(agent, decorator, STARTS_ON_EXIT);
    set_mark(agent, decorator, false);
    return false;
}

static void update(agent_context *agent, const struct attachment *decorator, int64_t elapsed)
{
    (void)elapsed;
    cooldown_update(agent, decorator, time_left(agent, decorator));
}

static void schedule(agent_context *agent, const struct attachment *decorator)
{
    cooldown_schedule(agent, decorator, time_left(agent, decorator));
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    cooldown_describe(time_left(agent, decorator), out);
}

static result start_task(agent_context *agent, const program_node *task, lane *running)
{
    (void)running;
    tag_cooldown_set(agent, task->params, task->tag_offset);
    return RESULT_SUCCESS;
}

#define COMMON_HOOKS                                                                                                   \
    .holds = holds, .leave = leave, .update = update, .schedule = schedule, .describe = describe, .survives = true

static const attachment_behaviour *variant(struct attachment *decorator)
{
    static const attachment_behaviour starting_on_enter = {COMMON_HOOKS, .enter = enter};
    return decorator->params->starts == STARTS_ON_ENTER ? &starting_on_enter : NULL;
}

const attachment_behaviour tag_cooldown_behaviour = {COMMON_HOOKS, .variant = variant};
const attachment_behaviour set_tag_cooldown_behaviour = {.enter = enter, .leave = leave, .describe = describe};
const task_behaviour set_tag_cooldown_task_behaviour = {.start = start_task};
