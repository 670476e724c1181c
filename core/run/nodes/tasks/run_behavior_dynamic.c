/* `run_behavior_dynamic` (B75) runs the tree that the game gave the agent for a tag. */
#include "core/run/nodes/subtree_task.h"

static void describe_obstacle(const agent_context *agent, const program_node *task, buffer *out)
{
    if (task->subtree == NO_NODE)
        buffer_printf(out, "it has no tree to run for the tag %s",
                      node_param(agent->program->tree.node_labels.items[task->index].def, "tag")->name);
}

const task_behaviour run_behavior_dynamic_task = {.start = subtree_task_start, .describe_obstacle = describe_obstacle};
