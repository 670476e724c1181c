/* The pending request, and how requests compete for it (B27 to B34). */
#include "core/run/agent/agent_run.h"

static bool is_abort(search_request request)
{
    return request.kind == REQUEST_SELF_ABORT || request.kind == REQUEST_TAKEOVER;
}

inline bool request_beats_pending(const record *state, search_request request)
{
    if (state->pending.kind == REQUEST_NONE)
        return true;
    if (request.node != state->pending.node)
        return request.node < state->pending.node;
    return !(state->flags & AGENT_CAUSED_LATENT) && (is_abort(request) || !is_abort(state->pending));
}

/* A branch ends after its last child's, although both ranges stop at the same place. */
static bool ends_later(const agent *self, node_index a, node_index b)
{
    return self->nodes[a].end != self->nodes[b].end ? self->nodes[a].end > self->nodes[b].end : a < b;
}

/* B32 counts the losers too. */
static inline void make_takeover(agent *self, search_request request)
{
    record *state = self->state;
    if (state->limit == NO_NODE || ends_later(self, request.node, state->limit))
        state->limit = request.node;
    request_offer(state, request);
}

void request_self_abort(agent *self, const flat_item *observer)
{
    if (self->traced)
        note_request(self, "asks to abort", observer->node, observer->outermost);
    request_make(self, (search_request){REQUEST_SELF_ABORT, RESULT_NONE, observer->node, observer->outermost});
}

void request_restart(agent *self, node_index node, item_index cause)
{
    if (self->traced)
        note_request(self, "asks to restart", node, cause);
    make_takeover(self, (search_request){REQUEST_TAKEOVER, RESULT_NONE, node, cause});
}

void request_takeover(agent *self, const flat_item *observer)
{
    search_request request = {REQUEST_TAKEOVER, RESULT_NONE, observer->node, observer->outermost};
    if (self->traced)
        note_request(self, "asks to take over", request.node, request.cause);
    if (request_beats_pending(self->state, request))
        for (node_index node = request.node; node != NO_NODE && !agent_is_in(self, node);
             node = self->nodes[node].parent)
            if (!agent_admits(self, node))
                return;
    make_takeover(self, request);
}
