/* `finish_with_result` (B67) ends at once with a fixed result. */
#include "core/run/nodes/node.h"

typedef struct finish_params {
    result outcome;
} finish_params;

static result start(agent_context *agent, const program_node *task, lane *running)
{
    const finish_params *params = task->params;
    (void)agent, (void)running;
    return params->outcome;
}

static void prepare(node_setup *setup)
{
    SETUP_PARAMS(setup, (finish_params){node_param(setup->def, "result")->choice});
}

const task_behaviour finish_with_result_task = {.prepare = prepare, .start = start};
