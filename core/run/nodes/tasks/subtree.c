/* B73, B75: `run_behavior` and `run_behavior_dynamic`. The program knows which tree the task starts. */
#include "core/run/nodes/nodes.h"

static result start(agent *self, const flat_node *task, lane *running)
{
    if (task->subtree == NO_NODE)
        return RESULT_FAILURE;
    running->state = LANE_IDLE; /* The tasks inside use the lane. */
    self->state->subtree_root = task->subtree;
    agent_start_tree(self, task->subtree, self->clock);
    return RESULT_NONE;
}

const task_behaviour subtree_behaviour = {.start = start};
