/* Offline time is real time that a world has spent without a driver. With `offline: elapse`, the next attach takes it
 * off the tag cooldowns. */
#ifndef DAEMON_WORLD_OFFLINE_TIME_H
#define DAEMON_WORLD_OFFLINE_TIME_H

#include "daemon/world/live_world.h"

/* What is yet to be taken off. */
int64_t world_offline_micros(const live_world *world);

#endif
