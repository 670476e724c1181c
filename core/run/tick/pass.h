/* A pass over a world: each worker finds the agents of some chunks that have something to do, and visits them. */
#ifndef CORE_RUN_TICK_PASS_H
#define CORE_RUN_TICK_PASS_H

#include "core/run/state/sim_state.h"

/* Visits the agents of the busy chunks. `answers` are those of the last round; NULL counts as all false. */
void pass_run(sim *world, const uint8_t *answers, bool first);
/* Runs the agents that contention_decide has woken. */
void pass_rerun_contenders(sim *world);

#endif
