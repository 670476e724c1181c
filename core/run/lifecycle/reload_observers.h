/* What a reload does for the observers of an agent that goes on in its branch. One that is new, edited or moved up
 * watches at once, as if the search had passed it, and one whose condition the edit has changed reacts. Otherwise an
 * agent in a long task would never notice the edit. */
#ifndef CORE_RUN_LIFECYCLE_RELOAD_OBSERVERS_H
#define CORE_RUN_LIFECYCLE_RELOAD_OBSERVERS_H

#include "core/run/lifecycle/migration.h"

/* An observer of the new program, and what it was in the old one. */
typedef struct reloaded_observer {
    attachment_index index;
    attachment_index former; /* NO_ATTACHMENT if it is new. */
    node_index former_node;  /* That of its node; NO_NODE if that is new. */
    bool is_edited;          /* It is new, or has other parameters. */
    bool node_is_edited;     /* So it is with any decorator of its node, or one of those is gone. */
} reloaded_observer;

/* The same for all agents of one migration. A zeroed plan is empty. */
typedef struct observer_plan {
    ARRAY(reloaded_observer) observers;
    bool enums_differ;   /* Then a condition can change although it is unedited. */
    bool handles_differ; /* An unedited attachment has another handle. */
} observer_plan;

/* False when memory runs out. */
bool observer_plan_make(observer_plan *plan, const migration *change);
void observer_plan_free(observer_plan *plan);

/* An observer that is to react in its agent's visit, where it can ask the game. */
typedef struct due_reaction {
    uint32_t row;
    uint64_t observer_id;
} due_reaction;

typedef ARRAY(due_reaction) reaction_array;

/* `before` is open on a copy of the agent's old state, and `after` on its new state. */
void observers_follow_reload(const observer_plan *plan, const migration *change, agent_context *before,
                             agent_context *after, reaction_array *reactions);

#endif
