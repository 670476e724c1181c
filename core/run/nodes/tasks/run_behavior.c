/* `run_behavior` (B73) runs another tree. */
#include "core/run/nodes/subtree_task.h"

const task_behaviour run_behavior_task = {.start = subtree_task_start};
