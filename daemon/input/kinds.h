/* What one input record does to a simulation. A record that is refused has no effect. */
#ifndef DAEMON_INPUT_KINDS_H
#define DAEMON_INPUT_KINDS_H

#include "daemon/input/batch.h"
#include "schema/wire/inputs.h"

/* Any kind but bulk vectors. */
bool record_apply(input_context *context, const input_record *record, span tail, bool by_driver, error *err);
/* Points `tail` at an aligned copy that nobody else can change. */
bool record_copy_tail(input_context *context, span *tail, error *err);

static inline bool record_fail_malformed(const char *what, error *err)
{
    return FAIL(err, ERROR_PROTOCOL, "the input for %s is malformed", what);
}

#endif
