/* The events that an agent sends. */
#include "core/run/nodes/nodes.h"

tick_event *agent_tell_listed(agent *self, event_array *into, const flat_item *item, event_kind kind, result outcome)
{
    tick_event *event = agent_emit(self, into, kind, item->handle, item->name);
    if (event) {
        event->result = (uint8_t)outcome;
        event->flags = item_form(self, item, kind);
    }
    return event;
}

void agent_tell_done(agent *self, result outcome)
{
    const flat_node *root = &self->nodes[ROOT_NODE];
    if (self->traced)
        note_task(self, ROOT_NODE, EVENT_DONE, outcome);
    tick_event *event = agent_emit(self, self->out, EVENT_DONE, root->handle, root->name);
    if (event)
        event->result = (uint8_t)outcome;
}

static void tell_subtree_tasks(agent *self, node_index below)
{
    node_index node = below == NO_NODE ? NO_NODE : self->nodes[below].parent;
    if (node == NO_NODE)
        return;
    tell_subtree_tasks(self, node);
    if (self->nodes[node].runs_subtree)
        agent_tell_task(self, self->out, node, EVENT_START, RESULT_NONE);
}

void agent_tell_activities(agent *self)
{
    event_array *events = self->out;
    const record *state = self->state;
    uint32_t first = events->count;
    self->traced = false;
    BITS_EACH (index, word, self->tree->item_words, self->active[word]) {
        const flat_item *item = &self->items[index];
        agent_tell(self, events, item, item->kind == SERVICE_CUSTOM ? EVENT_ACTIVATED : EVENT_OBSERVER_ACTIVATED,
                   RESULT_NONE);
    }
    tell_subtree_tasks(self, state->subtree_root != NO_NODE ? state->subtree_root : state->current);
    for (const lane *each = self->lanes; each < self->lanes + self->tree->lane_count; each++) {
        if (each->state != LANE_IDLE)
            agent_tell_task(self, events, each->task, EVENT_START, RESULT_NONE);
        tick_event *abort =
            each->state == LANE_AWAITED ? agent_tell_task(self, events, each->task, EVENT_ABORT, RESULT_NONE) : NULL;
        if (abort)
            abort->flags |= EVENT_FLAG_LATENT;
    }
    for (uint32_t i = first; i < events->count; i++)
        events->items[i].flags |= EVENT_FLAG_RESUMED;
    chunk_claim_events(self->home, self->place, first);
}
