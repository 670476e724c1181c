#include "core/run/nodes/subtree_task.h"

#include "core/run/agent/commit.h"

result subtree_task_start(agent_context *agent, const program_node *task, lane *running)
{
    if (task->subtree == NO_NODE)
        return RESULT_FAILURE;
    running->state = LANE_IDLE; /* The tasks inside use the lane. */
    agent->state->subtree_root = task->subtree;
    agent_start_tree(agent, task->subtree, agent->clock);
    return RESULT_NONE;
}
