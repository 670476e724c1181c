/* Applies batches of input records to a simulation whose tick has begun. */
#ifndef DAEMON_INPUT_BATCH_H
#define DAEMON_INPUT_BATCH_H

#include "daemon/input/kinds.h"

/* Zeroed: none. */
typedef struct refusals {
    uint32_t count;
    error first;
} refusals;

/* A count stops at its largest value, so that it never comes round to none. */
static inline uint32_t refusals_sum(uint32_t count, uint32_t more)
{
    return more < UINT32_MAX - count ? count + more : UINT32_MAX;
}

/* The bytes may lie in shared memory and are not trusted. A record that is refused has no effect; the others do.
 * Returns how many were refused, and adds them to `refused`. */
uint32_t apply_batch(input_context *context, span batch, bool by_driver, refusals *refused);
/* The same for one record of the driver, by the slow way that works in a round too. */
uint32_t apply_record(input_context *context, const input_record *record, span tail, refusals *refused);
#endif
