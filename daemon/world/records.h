/* What one input record does to a simulation. A record that is refused has no effect. */
#ifndef DAEMON_WORLD_RECORDS_H
#define DAEMON_WORLD_RECORDS_H

#include "daemon/world/apply.h"
#include "schema/wire/inputs.h"

/* Any kind but bulk vectors. */
bool record_apply(input_desk *desk, const input_record *record, span tail, bool by_driver, error *err);
/* Points `tail` at an aligned copy that nobody else can change. */
bool record_copy_tail(input_desk *desk, span *tail, error *err);

static inline bool record_fail_malformed(const char *what, error *err)
{
    return FAIL(err, ERROR_PROTOCOL, "the input for %s is malformed", what);
}

/* ---- The most frequent kinds ---- */

/* False if the driver's write is left to record_apply. */
static inline bool record_write_plainly(const input_desk *desk, const input_record *record)
{
    uint64_t bits;
    memcpy(&bits, &record->target, sizeof bits);
    return sim_write_plainly(desk->world, record->actor, record->name, record->type, record->option ? 0 : bits);
}

static inline bool record_finish(const input_desk *desk, const input_record *record, error *err)
{
    return record->option < RESULT_COUNT ? sim_finish(desk->world, record->actor, record->number, record->option, err)
                                         : record_fail_malformed("a result", err);
}

static inline bool record_set_vector(const input_desk *desk, const input_record *record, error *err)
{
    return record->option <= COLUMN_FORWARD
               ? sim_set_vector(desk->world, record->option, record->actor, record->vector, err)
               : record_fail_malformed("a vector", err);
}

#endif
