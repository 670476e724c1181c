/* One agent changes its program when it is restarted, perhaps with another tree, and when it is given a dynamic
 * subtree. */
#ifndef CORE_RUN_LIFECYCLE_CHANGE_TREE_H
#define CORE_RUN_LIFECYCLE_CHANGE_TREE_H

#include "core/run/state/sim_state.h"

/* B75: moves the agent to the program in which its tasks with that tag start that tree. */
bool agents_give_subtree(sim *world, agent_address at, name_id tag, name_id tree, error *err);

#endif
