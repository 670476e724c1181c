#include "core/run/agent/pending_search.h"

#include "core/run/agent/search_steps.h"

static bool is_abort(search_request request)
{
    return request.kind == REQUEST_SELF_ABORT || request.kind == REQUEST_TAKEOVER;
}

inline bool request_beats_pending(const agent_state *state, search_request request)
{
    if (state->pending.kind == REQUEST_NONE)
        return true;
    if (request.node != state->pending.node)
        return request.node < state->pending.node;
    return !(state->flags & AGENT_CAUSED_LATENT) && (is_abort(request) || !is_abort(state->pending));
}

/* A branch ends after its last child's, although both ranges stop at the same place. */
static bool ends_later(const agent_context *agent, node_index a, node_index b)
{
    return agent->nodes[a].end != agent->nodes[b].end ? agent->nodes[a].end > agent->nodes[b].end : a < b;
}

/* B32 counts the losers too. */
static inline void make_takeover(agent_context *agent, search_request request)
{
    agent_state *state = agent->state;
    if (state->limit == NO_NODE || ends_later(agent, request.node, state->limit))
        state->limit = request.node;
    request_offer(state, request);
}

void request_self_abort(agent_context *agent, const struct attachment *observer)
{
    if (agent->traced)
        trace_request(agent, "asks to abort", observer->node, observer->outermost);
    request_make(agent, (search_request){REQUEST_SELF_ABORT, RESULT_NONE, observer->node, observer->outermost});
}

void request_restart(agent_context *agent, node_index node, attachment_index cause)
{
    if (agent->traced)
        trace_request(agent, "asks to restart", node, cause);
    make_takeover(agent, (search_request){REQUEST_TAKEOVER, RESULT_NONE, node, cause});
}

void request_takeover(agent_context *agent, const struct attachment *observer)
{
    search_request request = {REQUEST_TAKEOVER, RESULT_NONE, observer->node, observer->outermost};
    if (agent->traced)
        trace_request(agent, "asks to take over", request.node, request.cause);
    if (request_beats_pending(agent->state, request))
        for (node_index node = request.node; node != NO_NODE && !agent_is_in(agent, node);
             node = agent->nodes[node].parent)
            if (!step_test_decorators(agent, node, TRIAL_NONE, NULL))
                return;
    make_takeover(agent, request);
}

bool request_switch(agent_context *agent, node_index child)
{
    if (!step_test_decorators(agent, child, TRIAL_NONE, NULL))
        return false;
    if (agent->traced)
        trace_request(agent, "asks to take over", child, NO_ATTACHMENT);
    /* It beats any request from the running child, even if that comes first in the document. */
    search_request *pending = &agent->state->pending;
    node_index parent = agent->nodes[child].parent;
    if (pending->node != parent && program_contains(agent->program, parent, pending->node))
        pending->kind = REQUEST_NONE;
    make_takeover(agent, (search_request){REQUEST_TAKEOVER, RESULT_NONE, child, NO_ATTACHMENT});
    return true;
}
