/* Agents joining, stopping and leaving. All of it runs on the simulation's own thread, outside any visit. */
#ifndef CORE_RUN_LIFECYCLE_AGENTS_H
#define CORE_RUN_LIFECYCLE_AGENTS_H

#include "core/run/state/sim_state.h"

void agents_remove(sim *world, agent_address at);
/* Applies or cancels the queued inputs that the agent cannot take along to the program `to`, which is NULL if it is
 * being removed. */
void agents_settle_inputs(sim *world, agent_address at, const struct program *to, bool restarts);

#endif
