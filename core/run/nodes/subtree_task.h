/* The start of `run_behavior` and `run_behavior_dynamic` (B73). The program knows which tree the task runs. */
#ifndef CORE_RUN_NODES_SUBTREE_TASK_H
#define CORE_RUN_NODES_SUBTREE_TASK_H

#include "core/run/nodes/node.h"

result subtree_task_start(agent_context *agent, const program_node *task, lane *running);

#endif
