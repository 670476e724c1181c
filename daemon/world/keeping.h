/* A world's side of keeping its past: its choice of a duration, and what it tells the keeper and the operator. */
#ifndef DAEMON_WORLD_KEEPING_H
#define DAEMON_WORLD_KEEPING_H

#include "daemon/world/state/live_world.h"

/* What it has chosen, or 0 if it is not stored. */
uint32_t world_history_seconds(const history_choice *choice, persist_mode persist);
/* What one thread takes to replay ticks that took the world's thread `own_nanos`, while the pool's helpers spent
 * `pool_nanos` on all worlds. */
int64_t replay_nanos_of(int64_t own_nanos, int64_t pool_nanos, uint32_t workers);
/* When a checkpoint begins: fills in the checkpointer's `for_keeper`. False when memory runs out. */
bool world_describe_checkpoint(live_world *world, const world_header *header);
/* At a driver's attach. Sees to it that the ticks to come follow a keyframe. */
void world_require_keyframe(live_world *world, bool starts_anew);
/* Any thread. How far back the past reaches, for a world with these statistics. */
json_t *json_of_past(const world_set *set, const char *name, const world_stats *stats);

#endif
