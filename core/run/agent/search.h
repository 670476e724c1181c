/* The search walks the tree from where the agent is to its next task (B11 to B16, B21, B22, B28 to B32, B45 to B47,
 * B68 to B73). It is tentative: commit.h makes its outcome real. */
#ifndef CORE_RUN_AGENT_SEARCH_H
#define CORE_RUN_AGENT_SEARCH_H

#include "core/run/agent/search_steps.h"

/* Serves the pending request, which it leaves in place. It changes the state, which has been copied to
 * `before_search`, and holds its events back in the workspace (B16). */
search_outcome search_run(agent_context *agent, step_recorder *recorder);

/* These two send their events at once. The first tells a main task's decorators that it has ended (B68). */
void search_leave_main(agent_context *agent, node_index task, result outcome);
void search_leave_all(agent_context *agent);

#endif
