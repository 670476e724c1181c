/* The hooks of `wait` and `wait_blackboard_time` (B66), which differ only in where their time comes from. The lane
 * holds the deadline on the agent's clock. */
#ifndef CORE_RUN_NODES_WAIT_HOOKS_H
#define CORE_RUN_NODES_WAIT_HOOKS_H

#include "core/run/nodes/node.h"

typedef struct wait_params {
    time_param duration, deviation;
} wait_params;

result wait_start(agent_context *agent, const program_node *task, lane *running);
result wait_progress(agent_context *agent, const program_node *task, lane *running);
void wait_schedule(agent_context *agent, const program_node *task, const lane *running);
void wait_describe(const agent_context *agent, const program_node *task, buffer *out);

#define WAIT_HOOKS .start = wait_start, .progress = wait_progress, .schedule = wait_schedule, .describe = wait_describe

#endif
