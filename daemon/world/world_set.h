/* All of a daemon's worlds. Each loaded one has a thread that owns its simulation and its sessions.
 * These calls are for the server's thread, unless they say otherwise. None waits for a tick. */
#ifndef DAEMON_WORLD_WORLD_SET_H
#define DAEMON_WORLD_WORLD_SET_H

#include "core/tree/def.h"

#include <jansson.h>

struct request;
struct revision;
struct settings;
struct store;
struct world_inspector;

typedef struct world_set world_set;

/* Listens on the state folder's session socket, and starts the workers. Call it with the folder's lock held.
 * What it is given must outlast the set. */
world_set *worlds_start(const struct settings *settings, struct store *store, const struct world_inspector *inspector,
                        error *err);
/* Ends every session, checkpoints every world, answers what was waiting, and frees the set. It waits for the store.
 * False if a world could not be saved. Accepts NULL. */
bool worlds_stop(world_set *worlds, error *err);

typedef enum operation_access { OPERATION_UNKNOWN, OPERATION_READS, OPERATION_WRITES } operation_access;

/* Whether the operation (session.*, world.*, cooldown.*, agent.*) is one of theirs. A read-only client may send those
 * that read; what it may do in a session is checked by the world. */
operation_access worlds_operation(const world_set *worlds, const char *name);
/* Takes such a request, and answers it exactly once, now or later, from any thread. */
void worlds_handle(world_set *worlds, struct request *request);
/* Ends the sessions that were attached through that connection. */
void worlds_connection_closed(world_set *worlds, uint64_t connection);

/* Any thread; it reads the disk. Whether the worlds that follow the latest revision can move from `latest` to `draft`:
 * it keeps the trees and meshes in use, agents' subtrees still fit, and all need only the handlers that the world's
 * driver has declared. With `counts_pinned`, it must also keep what pinned worlds use. */
bool worlds_check_revision(world_set *worlds, const struct revision *latest, const struct revision *draft,
                           bool counts_pinned, error *err);
/* Any thread. The store has a new latest revision: worlds that are not pinned move to it in their next tick. */
void worlds_notice_revision(world_set *worlds);

/* Any thread. NULL when memory runs out. Times are seconds; a figure that there is none of yet is null.
 *   {"workers", "worker_busy_seconds", "sessions", "vectorised", "worlds": [{
 *     "name", "tick", "time", "revision", "pinned", "persist", "actors", "agents", "visited", "waiting_paths",
 *     "ticks", "events", "questions", "refused_inputs", "busy_seconds",    totals since it was loaded
 *     "tick_p50", "tick_p99", "tick_max",                                  over its last 256 ticks
 *     "load",                                                              share of recent real time spent ticking
 *     "saved_tick", "checkpoint_age", "checkpoints", "checkpoint_bytes",   bytes: a total
 *     "storage_error",                                                     null while its checkpoints succeed
 *     "sessions": [{"client", "role", "transport", "seconds"}]}]}
 * Only loaded worlds are listed, by name. */
json_t *worlds_statistics(world_set *worlds);

#endif
