#include "core/run/nodes/wait_hooks.h"

result wait_start(agent_context *agent, const program_node *task, lane *running)
{
    const wait_params *params = task->params;
    int64_t time = time_of(agent, params->duration);
    /* The tick of the start counts too. */
    running->value = agent->clock - agent->world->dt + agent_draw(agent, time, params->deviation);
    return RESULT_NONE;
}

result wait_progress(agent_context *agent, const program_node *task, lane *running)
{
    (void)task;
    return running->value <= agent->clock ? RESULT_SUCCESS : RESULT_NONE;
}

void wait_schedule(agent_context *agent, const program_node *task, const lane *running)
{
    (void)task;
    wake_at(agent, running->value);
}

void wait_describe(const agent_context *agent, const program_node *task, buffer *out)
{
    describe_seconds(agent->lanes[task->lane].value - agent->clock, out);
    buffer_printf(out, " left");
}
