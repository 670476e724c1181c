/* What a tick has produced stays in the busy chunks until it is read, through the functions of sim.h, or until the
 * next tick begins. */
#ifndef CORE_RUN_TICK_OUTPUT_H
#define CORE_RUN_TICK_OUTPUT_H

#include "core/run/state/sim_state.h"

void output_clear(sim *world);
/* Puts the busy chunks' events in the order of B2, for sim_read_events. */
void output_publish_events(sim *world);

#endif
