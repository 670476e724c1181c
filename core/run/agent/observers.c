#include "core/run/agent/observers.h"

#include "core/run/agent/attachments.h"

void observer_react(agent_context *agent, const struct attachment *observer)
{
    observer_take_value(agent, observer, attachment_holds(agent, &agent->attachments[observer->outermost]));
}

static NOINLINE void deactivate_below(agent_context *agent, const program_node *node)
{
    for (uint32_t word = node->own_end / 64; node->own_end < node->branch_end && word * 64 < node->branch_end; word++)
        for (uint64_t rest = agent->active[word] & bits_range(word, node->own_end, node->branch_end); rest;
             rest &= rest - 1)
            attachment_deactivate(agent, (attachment_index)(word * 64 + (uint32_t)__builtin_ctzll(rest)));
}

void observer_react_to_key(agent_context *agent, const struct attachment *observer, bool restarts)
{
    bool value = attachment_holds(agent, &agent->attachments[observer->outermost]);
    search_request pending = agent->state->pending;
    if (!agent_is_in(agent, observer->node)) {
        if (value)
            request_takeover(agent, observer);
        else
            deactivate_below(agent, &agent->nodes[observer->node]);
    } else if (!value) {
        request_self_abort(agent, observer);
    } else if (restarts || (pending.kind == REQUEST_SELF_ABORT && pending.cause == observer->outermost)) {
        request_restart(agent, observer->node, observer->outermost);
    }
}

void observer_key_changed(agent_context *agent, const struct attachment *observer)
{
    observer_react_to_key(agent, observer, false);
}

/* Steps through the entered composites that observe, outermost first. */
static const program_node *next_observing_node(const agent_context *agent, uint32_t *cursor)
{
    while (*cursor < agent->program->observing_count) {
        node_index node = agent->program->observing_nodes[(*cursor)++];
        if (agent_is_in(agent, node))
            return &agent->nodes[node];
    }
    return NULL;
}

static NOINLINE void tell_composites(agent_context *agent, key_index key)
{
    uint32_t cursor = 0;
    for (const program_node *node; (node = next_observing_node(agent, &cursor));)
        node->composite->key_changed(agent, node, key);
}

void agent_update_composites(agent_context *agent)
{
    uint32_t cursor = 0;
    for (const program_node *node; (node = next_observing_node(agent, &cursor));)
        if (node->composite->is_due(agent, node))
            node->composite->update(agent, node);
}

void agent_schedule_composites(agent_context *agent)
{
    uint32_t cursor = 0;
    for (const program_node *node; (node = next_observing_node(agent, &cursor));)
        if (node->composite->is_due(agent, node))
            wake_next_tick(agent);
}

void agent_key_changed(agent_context *agent, key_index key)
{
    const program_key *changed = &agent->program->keys[key];
    if (agent->program->observing_count)
        tell_composites(agent, key);
    for (uint32_t i = changed->first_observer; i < changed->end_observer; i++) {
        attachment_index index = agent->program->key_observers[i];
        const struct attachment *observer = &agent->attachments[index];
        if (bits_has(agent->active, index))
            observer->behaviour->key_changed(agent, observer);
    }
}
