/* An agent changes its program at a reload of the trees, at a restart, and when it is given a dynamic subtree. Its
 * state is encoded and decoded for that, so it keeps exactly what it would keep across a checkpoint. */
#ifndef CORE_RUN_LIFECYCLE_RELOAD_H
#define CORE_RUN_LIFECYCLE_RELOAD_H

#include "core/run/state/sim_state.h"

/* B75: moves the agent to the program in which its tasks with that tag start that tree. */
bool agents_give_subtree(sim *world, agent_address at, name_id tag, name_id tree, error *err);

#endif
