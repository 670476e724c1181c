/* B66: `wait` and `wait_blackboard_time`. The lane holds the deadline on the agent's clock. */
#include "core/run/nodes/nodes.h"

static result start(agent_context *agent, const program_node *task, lane *running)
{
    const node_params *params = task->params;
    int64_t time = time_of(agent, task->kind == TASK_WAIT ? params->duration : (time_param){.key = params->key});
    /* The tick of the start counts too. */
    running->value = agent->clock - agent->world->dt + agent_draw(agent, time, params->deviation);
    return RESULT_NONE;
}

static result progress(agent_context *agent, const program_node *task, lane *running)
{
    (void)task;
    return running->value <= agent->clock ? RESULT_SUCCESS : RESULT_NONE;
}

static void schedule(agent_context *agent, const program_node *task, const lane *running)
{
    (void)task;
    wake_at(agent, running->value);
}

const task_behaviour wait_behaviour = {.start = start, .progress = progress, .schedule = schedule};
