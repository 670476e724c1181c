/* Compaction keeps memory and the cost of a tick in proportion to the agents that are there now. It changes no result.
 */
#ifndef CORE_RUN_LIFECYCLE_COMPACT_H
#define CORE_RUN_LIFECYCLE_COMPACT_H

#include "core/run/state/sim_state.h"

/* Merges sparse chunks and frees memory, a little in each tick. */
void compact_step(sim *world);
/* Drops the dead pieces of a chunk's text pool, by copying the live ones through `scratch`. */
void compact_text_pool(const sim *world, struct chunk *chunk, buffer *scratch);

#endif
