/* Replanning: agents on their way ask for new paths when the mesh or a door changes. sim_change_areas is the part for
 * doors, and picks the agents that a door concerns. */
#ifndef CORE_RUN_PATHS_REPLAN_H
#define CORE_RUN_PATHS_REPLAN_H

#include "core/run/sim.h"

void paths_replan_all(sim *world);

#endif
