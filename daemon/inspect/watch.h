/* A watch is a long poll (agent.watch) over a bounded queue of one agent's decisions. A tick only appends to that, so
 * no watcher can slow it down. */
#ifndef DAEMON_INSPECT_WATCH_H
#define DAEMON_INSPECT_WATCH_H

#include "daemon/world/operation.h"

world_operation_fn agent_watch;
/* Ends those whose agents are gone. */
void watches_after_tick(live_world *world);
void watches_attend(live_world *world, int64_t now);
int64_t watches_deadline(const live_world *world, int64_t deadline);
void watches_close(live_world *world);

#endif
