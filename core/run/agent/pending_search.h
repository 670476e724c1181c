/* Nothing is aborted at the moment when a condition changes. Observers and ended tasks request a search, the requests
 * compete, and the agent's next search serves the one that is left (B27 to B34). */
#ifndef CORE_RUN_AGENT_PENDING_SEARCH_H
#define CORE_RUN_AGENT_PENDING_SEARCH_H

#include "core/run/agent/agent_context.h"

/* B31, B34 */
bool request_beats_pending(const agent_state *state, search_request request);

static inline void request_offer(agent_state *state, search_request request)
{
    if (state->pending.kind != REQUEST_NONE && !request_beats_pending(state, request))
        return;
    state->pending = request;
    state->flags &= (uint8_t)~AGENT_CAUSED_LATENT;
}

/* Any kind but a takeover. */
static inline void request_make(agent_context *agent, search_request request)
{
    agent_state *state = agent->state;
    request_offer(state, request);
    state->flags |= AGENT_UNLIMITED; /* B32 counts the losers too. */
}

void request_self_abort(agent_context *agent, const struct attachment *observer);
/* With the admission test of B29. */
void request_takeover(agent_context *agent, const struct attachment *observer);
/* B88: the child of an entered composite is to take the running one's place. False if its decorators do not pass. */
bool request_switch(agent_context *agent, node_index child);
void request_restart(agent_context *agent, node_index node, attachment_index cause);

#endif
