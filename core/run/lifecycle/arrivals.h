/* An imported agent refers to actors by id, and they may be added later in the same tick. So its references are settled
 * only when all inputs are in. A key whose actor is still missing then is cleared, as if that actor had been removed.
 */
#ifndef CORE_RUN_LIFECYCLE_ARRIVALS_H
#define CORE_RUN_LIFECYCLE_ARRIVALS_H

#include "core/run/state/sim_state.h"

/* A phase of the tick, before the agents. */
void arrivals_settle(sim *world);

#endif
