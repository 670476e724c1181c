/* A pass over a world: each worker finds the agents of some chunks that have something to do, and visits them. */
#ifndef CORE_RUN_TICK_PASS_H
#define CORE_RUN_TICK_PASS_H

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

/* Visits the agents of the busy chunks. `answers` are those of the last round; NULL counts as all false. */
void pass_run(sim *world, const uint8_t *answers, bool first);
/* Runs the agents that contention_decide has woken. */
void pass_rerun_contenders(sim *world);

#endif
