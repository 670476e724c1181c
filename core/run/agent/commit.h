/* Committing a search makes its outcome real: left tasks are aborted, observers and services change, and the chosen
 * task starts (B17 to B19, B33, B35). A tree's start and stop are here too (B76 to B78). */
#ifndef CORE_RUN_AGENT_COMMIT_H
#define CORE_RUN_AGENT_COMMIT_H

#include "core/run/agent/events.h"
#include "core/run/agent/pending_search.h"
#include "core/run/agent/search.h"

/* Phase 3 of B3, for any tree and for a narrow one. No latent abort is awaited. */
void agent_serve_request(agent_context *agent);
void agent_serve_narrow_request(agent_context *agent);
/* B64 */
void agent_start_tree(agent_context *agent, node_index root, int64_t since);
/* B78 */
void agent_stop(agent_context *agent);

/* B19 */
static ALWAYS_INLINE void agent_end_task(agent_context *agent, lane *running, result outcome)
{
    ASSERT(running->state == LANE_RUNNING && (outcome == RESULT_SUCCESS || outcome == RESULT_FAILURE));
    running->state = LANE_IDLE;
    agent_send_task_event(agent, agent->out, running->task, EVENT_FINISH, outcome);
    if (agent->nodes[running->task].is_main)
        search_leave_main(agent, running->task, outcome);
    else
        request_make(agent, (search_request){REQUEST_TASK_ENDED, (uint8_t)outcome, running->task, NO_ATTACHMENT});
}

#endif
