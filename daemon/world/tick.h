/* A world's side of a tick, as the entries for its inputs and for its rounds apply it. The last leaves the reply in the
 * world's driver_state. */
#ifndef DAEMON_WORLD_TICK_H
#define DAEMON_WORLD_TICK_H

#include "daemon/world/entries.h"

/* Tells the simulation what the driver chose at its attach. */
void world_give_terms_to_engine(live_world *world);
/* For a tick or a flush: applies the driver's inputs, and then the queued batches up to that tick. */
void world_take_inputs(live_world *world, span from_driver, uint64_t tick);
/* Moves the simulation's events to the driver_state. */
void world_keep_events(live_world *world);

/* Tells those who watch, and the statistics, of the tick that has just ended. A replay does not. */
void world_report_tick(live_world *world);
/* Completes the open tick, if any, with every check false and its output dropped. */
void world_abandon_tick(live_world *world);

#endif
