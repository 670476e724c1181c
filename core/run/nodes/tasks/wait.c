/* B66: `wait` and `wait_blackboard_time`. The lane holds the deadline on the agent's clock. */
#include "core/run/nodes/nodes.h"

static result start(agent *self, const flat_node *task, lane *running)
{
    const node_params *params = task->params;
    int64_t time = time_of(self, task->kind == TASK_WAIT ? params->duration : (time_param){.key = params->key});
    /* The tick of the start counts too. */
    running->value = self->clock - self->world->dt + agent_draw(self, time, params->deviation);
    return RESULT_NONE;
}

static result progress(agent *self, const flat_node *task, lane *running)
{
    (void)task;
    return running->value <= self->clock ? RESULT_SUCCESS : RESULT_NONE;
}

static void schedule(agent *self, const flat_node *task, const lane *running)
{
    (void)task;
    wake_at(self, running->value);
}

const task_behaviour wait_behaviour = {.start = start, .progress = progress, .schedule = schedule};
