/* Offline time is real time that a world has spent without a driver. With `offline: elapse`, the next attach takes it
 * off the tag cooldowns. */
#ifndef DAEMON_WORLD_OFFLINE_TIME_H
#define DAEMON_WORLD_OFFLINE_TIME_H

#include "daemon/world/state/live_world.h"

/* Before any world is loaded. It reads the disk. */
bool worlds_set_real_time(world_set *set, error *err);
/* The system's real time, except that it never goes back, not even behind what an earlier run has stored. A clock that
 * is behind and is then put right would otherwise count as time offline. Any thread. */
int64_t worlds_real_time(world_set *set);

/* What is yet to be taken off. */
int64_t world_offline_micros(const live_world *world);
/* The world's clock as its cooldowns will see it once that is taken off. */
int64_t world_cooldown_clock(const live_world *world);
/* Takes it off, for a driver that is about to attach or resume. */
bool world_elapse_offline_time(live_world *world, error *err);

#endif
