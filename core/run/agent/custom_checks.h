/* A custom check is a question that the game answers within the tick (B59). An agent that lacks an answer is parked:
 * its visit is undone, and runs again from the start once the answer is there. */
#ifndef CORE_RUN_AGENT_CUSTOM_CHECKS_H
#define CORE_RUN_AGENT_CUSTOM_CHECKS_H

#include "core/run/agent/agent_context.h"

/* A `result`: what the game said when the check was last asked. */
static inline uint8_t *last_answer(const agent_context *agent, const struct attachment *check)
{
    return state_at(agent->state, check->asked_offset);
}

/* B59: the answer, before `invert`. */
bool agent_ask(agent_context *agent, const struct attachment *check);
/* The same in an observer's update, whose answer may have been asked ahead. */
bool agent_ask_in_update(agent_context *agent, const struct attachment *check);
/* B81: has the game run an immediate service in a round, and writes the keys that it wrote there. For an `enter` hook.
 */
void agent_call_service(agent_context *agent, const struct attachment *service, uint32_t flags);
/* While it is scheduled: has the check asked in every tick. */
void agent_poll(agent_context *agent, const struct attachment *check, uint8_t quiet_answer);
/* Sends the driver the keys that it does not have right. */
void agent_report_keys(agent_context *agent);

#endif
