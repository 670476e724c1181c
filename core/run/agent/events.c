#include "core/run/agent/events.h"

tick_event *agent_send_listed(agent_context *agent, event_array *into, const struct attachment *attachment,
                              event_kind kind, result outcome)
{
    tick_event *event = agent_emit(agent, into, kind, attachment->handle, attachment->name);
    if (event) {
        event->result = (uint8_t)outcome;
        event->flags = attachment_form(agent, attachment, kind);
    }
    return event;
}

void agent_send_done(agent_context *agent, result outcome)
{
    const program_node *root = &agent->nodes[ROOT_NODE];
    if (agent->traced)
        trace_task(agent, ROOT_NODE, EVENT_DONE, outcome);
    tick_event *event = agent_emit(agent, agent->out, EVENT_DONE, root->handle, root->name);
    if (event)
        event->result = (uint8_t)outcome;
}

static void send_subtree_tasks(agent_context *agent, node_index below)
{
    node_index node = below == NO_NODE ? NO_NODE : agent->nodes[below].parent;
    if (node == NO_NODE)
        return;
    send_subtree_tasks(agent, node);
    if (agent->nodes[node].runs_subtree)
        agent_send_task_event(agent, agent->out, node, EVENT_START, RESULT_NONE);
}

void agent_send_activities(agent_context *agent)
{
    event_array *events = agent->out;
    const agent_state *state = agent->state;
    uint32_t first = events->count;
    agent->traced = false;
    BITS_EACH (index, word, agent->program->attachment_words, agent->active[word]) {
        const struct attachment *attachment = &agent->attachments[index];
        agent_send(agent, events, attachment, attachment->is_service ? EVENT_ACTIVATED : EVENT_OBSERVER_ACTIVATED,
                   RESULT_NONE);
    }
    send_subtree_tasks(agent, state->subtree_root != NO_NODE ? state->subtree_root : state->current);
    for (const lane *each = agent->lanes; each < agent->lanes + agent->program->lane_count; each++) {
        if (each->state != LANE_IDLE)
            agent_send_task_event(agent, events, each->task, EVENT_START, RESULT_NONE);
        tick_event *abort = each->state == LANE_AWAITED
                                ? agent_send_task_event(agent, events, each->task, EVENT_ABORT, RESULT_NONE)
                                : NULL;
        if (abort)
            abort->flags |= EVENT_FLAG_LATENT;
    }
    for (uint32_t i = first; i < events->count; i++)
        events->items[i].flags |= EVENT_FLAG_RESUMED;
    chunk_claim_events(agent->chunk, agent->row, first);
}
