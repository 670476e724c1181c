/* A world's thread publishes its statistics (world_stats.h) between ticks. */
#ifndef DAEMON_WORLD_STATS_H
#define DAEMON_WORLD_STATS_H

#include "daemon/world/state/live_world.h"

/* The monotonic clock by which ticks are timed. */
int64_t stats_clock_nanos(void);
/* Lets other threads see the world as it is now. */
void stats_publish(live_world *world);
/* Likewise, and counts the tick that has just ended. */
void stats_count_tick(live_world *world, size_t events);

#endif
