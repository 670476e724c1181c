/* Applies batches of input records to a simulation whose tick has begun. */
#ifndef DAEMON_INPUT_BATCH_H
#define DAEMON_INPUT_BATCH_H

#include "daemon/input/declared_handlers.h"
#include "daemon/nav/world_nav.h"
#include "schema/wire/inputs.h"

/* Zeroed: none. */
typedef struct refusals {
    uint32_t count;
    error first;
} refusals;

/* What lasts from batch to batch. Zero it, then set the first four, and `trees` for each tick. */
typedef struct input_context {
    sim *simulation;
    world_nav *nav;
    const char *world_name;
    const declared_handlers *declared;
    tree_set trees;
    name_table checked_trees;      /* Trees that need nothing but what is declared; for one batch. */
    buffer tail;                   /* The copy of a record's tail that is checked and used. */
    ARRAY(actor_ref) needs_resync; /* Actors of which a refusal has left the driver's mirror wrong. */
    bool trees_may_differ;         /* The trees in use. */
} input_context;

/* The bytes may lie in shared memory and are not trusted. A record that is refused has no effect; the others do.
 * Returns how many were refused, and adds them to `refused`. */
uint32_t apply_batch(input_context *context, span batch, bool by_driver, refusals *refused);
/* The same for one record of the driver, by the slow way that works in a round too. */
uint32_t apply_record(input_context *context, const input_record *record, span tail, refusals *refused);
void input_context_free(input_context *context);

#endif
