/* B67 */
#include "core/run/nodes/nodes.h"

static result start(agent *self, const flat_node *task, lane *running)
{
    (void)self, (void)running;
    return task->params->result;
}

const task_behaviour finish_with_result_behaviour = {.start = start};
