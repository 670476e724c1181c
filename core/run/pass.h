/* A worker's share of a pass: it finds the agents of a few chunks that have something to do, and visits them. */
#ifndef CORE_RUN_PASS_H
#define CORE_RUN_PASS_H

#include "core/run/world.h"

enum { PASS_MOST_CHUNKS = 32 };

typedef struct pass {
    const sim *world;
    const uint8_t *answers;
    uint32_t chunks_per_job; /* Of the world's busy ones. */
    bool first;              /* In its tick. */
} pass;

/* A sim_job for a pass. */
void pass_job(void *data, uint32_t job, uint32_t worker);

#endif
