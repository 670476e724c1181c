/* What all workers know of the pass under way. */
#ifndef CORE_RUN_TICK_PASS_PLAN_H
#define CORE_RUN_TICK_PASS_PLAN_H

#include "core/run/state/sim_state.h"

enum { PASS_MOST_CHUNKS = 128 }; /* That a worker has in hand at once. */

/* The world's busy chunks are split evenly into stretches, one for each worker. A stretch is cut into jobs that halve
 * in size: starting a job is slow, since nothing of it has been fetched, but small ones let the workers end together.
 */
typedef struct pass {
    const sim *world;
    const uint8_t *answers;
    bool first; /* In its tick. */
    uint32_t stretches, jobs_per_stretch;
    bool reruns_contenders;
} pass;

#endif
