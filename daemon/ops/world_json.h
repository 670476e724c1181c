/* Worlds and their statistics as JSON, for world.list, world.show and the status. */
#ifndef DAEMON_OPS_WORLD_JSON_H
#define DAEMON_OPS_WORLD_JSON_H

#include "daemon/base/json.h"
#include "daemon/world/state/live_world.h"

/* What world.list and world.show have in common. `world` is NULL if it is not loaded. Its lock is held, or this is its
 * thread. */
json_t *json_of_world(const char *name, const world_header *header, const live_world *world);
json_t *json_of_sessions(const live_world *world);
/* Answers world.list. It reads the disk. */
void worlds_list(world_set *set, struct request *request);
/* Any thread. NULL when memory runs out. Times are seconds; a figure that there is none of yet is null.
 *   {"workers", "worker_busy_seconds", "sessions", "vectorised", "worlds": [{
 *     "name", "tick", "time", "revision", "pinned", "persist", "actors", "agents", "visited", "waiting_paths",
 *     "ticks", "events", "questions", "refused_inputs", "busy_seconds",    totals since it was loaded
 *     "tick_p50", "tick_p99", "tick_max",                                  over its last 256 ticks
 *     "load",                                                              share of recent real time spent ticking
 *     "saved_tick", "checkpoint_age", "checkpoints", "checkpoint_bytes",   bytes: a total
 *     "storage_error",                                                     null while its checkpoints succeed
 *     "journal_lag", "journal_has_gap",                                    the lag is null with persist: none
 *     "journal_gaps", "journal_entry_bytes", "journal_written_bytes",      totals
 *     "sessions": [{"client", "role", "transport", "seconds"}]}]}
 * Only loaded worlds are listed, by name. */
json_t *worlds_statistics(world_set *worlds);

#endif
