/* B73, B75: `run_behavior` and `run_behavior_dynamic`. The program knows which tree the task starts. */
#include "core/run/nodes/nodes.h"

static result start(agent_context *agent, const program_node *task, lane *running)
{
    if (task->subtree == NO_NODE)
        return RESULT_FAILURE;
    running->state = LANE_IDLE; /* The tasks inside use the lane. */
    agent->state->subtree_root = task->subtree;
    agent_start_tree(agent, task->subtree, agent->clock);
    return RESULT_NONE;
}

const task_behaviour subtree_behaviour = {.start = start};
