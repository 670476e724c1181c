/* Motion's phases of a tick: before the inputs, before the agents, and after those have run and got their paths. */
#ifndef CORE_MOTION_MOTION_H
#define CORE_MOTION_MOTION_H

#include "core/run/sim.h"

void motion_clear_changes(sim *world);
/* Notices the actors that the game has put somewhere else. */
void motion_notice_inputs(sim *world);
void motion_advance(sim *world);

#endif
