/* All that a search does to an agent besides moving it, as steps that can be kept in a route (routes.h). */
#ifndef CORE_RUN_AGENT_SEARCH_STEPS_H
#define CORE_RUN_AGENT_SEARCH_STEPS_H

#include "core/run/nodes/nodes.h"

typedef enum route_action {
    ROUTE_TEST,           /* An item's condition. */
    ROUTE_LEAVE,          /* An item's hook. The verdict: it wants another pass. */
    ROUTE_ENTER,          /* An item's hook. The detail: it is a repeat. */
    ROUTE_TELL_START,     /* An item's event. */
    ROUTE_TELL_FINISH,    /* Likewise. The detail is the result. */
    ROUTE_FINISH_SUBTREE, /* A task's event, likewise. */
    ROUTE_END,
} route_action;

typedef struct route_step {
    uint8_t action, detail;
    bool verdict;          /* After this one, the next step follows. */
    uint16_t subject;      /* An item or a node. */
    route_place otherwise; /* Of the steps for the other verdict; 0 until that has happened. */
} route_step;

/* Returns the verdict, which is false for a step that has none. */
static ALWAYS_INLINE bool route_perform(agent *self, event_array *events, route_action action, uint16_t subject,
                                        uint8_t detail)
{
    if (action == ROUTE_TEST)
        return self->items[subject].holds(self, &self->items[subject]);
    if (action == ROUTE_FINISH_SUBTREE) {
        agent_tell_task(self, events, subject, EVENT_FINISH, detail);
        return false;
    }
    const flat_item *item = &self->items[subject];
    if (action == ROUTE_LEAVE)
        return item->behaviour->leave(self, item);
    if (action == ROUTE_ENTER)
        item->behaviour->enter(self, item, detail);
    else
        agent_tell(self, events, item, action == ROUTE_TELL_START ? EVENT_EXECUTION_START : EVENT_EXECUTION_FINISH,
                   detail);
    return false;
}

/* The part of a search that is not known yet, while it is written to a cache's free words. */
typedef struct route_draft {
    uint32_t known_steps; /* So many are skipped first. */
    route_word *next, *end;
} route_draft;

static inline void route_note(route_draft *draft, route_step step)
{
    if (draft->known_steps)
        draft->known_steps--;
    else if (draft->next != draft->end)
        memcpy(draft->next++, &step, sizeof step);
}

/* B11. Outside a search, `draft` is NULL. */
static ALWAYS_INLINE bool route_admits(agent *self, node_index index, route_draft *draft)
{
    const flat_node *node = &self->nodes[index];
    for (item_index at = node->first_item; at < node->first_service; at = self->items[at].end) {
        const flat_item *item = &self->items[at];
        if (!item->holds)
            continue;
        bool verdict = route_perform(self, NULL, ROUTE_TEST, at, 0);
        if (draft)
            route_note(draft, (route_step){.action = ROUTE_TEST, .verdict = verdict, .subject = at});
        if (verdict != item->inverts)
            continue;
        if (self->traced)
            note_refusal(self, index, item);
        return false;
    }
    return true;
}

/* search.c. Serves the pending request, which it leaves in place. It changes the record, which has been copied to
 * `before_search`, and holds its events back in the workspace (B16). */
search_outcome search_run(agent *self, route_draft *draft);

#endif
