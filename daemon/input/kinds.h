/* What one input record does to a simulation. A record that is refused has no effect. */
#ifndef DAEMON_INPUT_KINDS_H
#define DAEMON_INPUT_KINDS_H

#include "daemon/input/declared_handlers.h"
#include "daemon/nav/world_nav.h"
#include "schema/wire/inputs.h"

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

void input_context_free(input_context *context);

typedef struct input_to_apply {
    const input_record *record; /* The copy that input_next has made. */
    span tail;
    bool by_driver;
    sim_job *meanwhile; /* For bulk vectors: see sim_vectors. */
    void *meanwhile_data;
} input_to_apply;

bool record_apply(input_context *context, input_to_apply input, error *err);

#endif
