/* What one input record does to a simulation. A record that is refused has no effect. */
#ifndef DAEMON_INPUT_KINDS_H
#define DAEMON_INPUT_KINDS_H

#include "daemon/input/batch.h"
#include "schema/wire/inputs.h"

typedef struct input_to_apply {
    const input_record *record; /* The copy that input_next has made. */
    span tail;
    bool by_driver;
    sim_job *meanwhile; /* For bulk vectors: see sim_vectors. */
    void *meanwhile_data;
} input_to_apply;

bool record_apply(input_context *context, input_to_apply input, error *err);

#endif
