/* B67 */
#include "core/run/nodes/nodes.h"

static result start(agent_context *agent, const program_node *task, lane *running)
{
    (void)agent, (void)running;
    return task->params->result;
}

const task_behaviour finish_with_result_behaviour = {.start = start};
