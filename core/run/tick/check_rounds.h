/* A chunk's side of a round of checks: which polls are asked, and whom the answers wake. */
#ifndef CORE_RUN_TICK_CHECK_ROUNDS_H
#define CORE_RUN_TICK_CHECK_ROUNDS_H

#include "core/run/state/chunk.h"

/* At the start of a tick, once the woken agents are known. */
void rounds_choose_polls(struct chunk *chunk, const kernel_set *kernels);
/* `answers` are the whole round's, and may lie in shared memory. NULL: all are false. */
void rounds_take_answers(struct chunk *chunk, const kernel_set *kernels, const uint8_t *answers);

#endif
