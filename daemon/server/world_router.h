/* The world router starts and stops the set of worlds, and takes each request to the thread of its world. These calls
 * are for the server's thread, and none waits for a tick. */
#ifndef DAEMON_SERVER_WORLD_ROUTER_H
#define DAEMON_SERVER_WORLD_ROUTER_H

#include "daemon/world/state/set_state.h"

/* Starts the workers, recovers the worlds that have a journal, and listens on the session socket. Call it with the
 * folder's lock held. What it is given must outlast the set. */
world_set *worlds_start(const struct settings *settings, struct store *store, struct fleet *fleet,
                        const struct world_inspector *inspector, error *err);
/* Has them follow their fleet, if there is one. `endpoint` is where the daemon listens on TCP, or NULL. */
void worlds_listen_to_fleet(world_set *worlds, const char *endpoint);
/* Ends every session, checkpoints every world, answers what was waiting, and frees the set. It waits for the store.
 * False if a world could not be saved. Accepts NULL. */
bool worlds_stop(world_set *worlds, error *err);

typedef enum operation_access { OPERATION_UNKNOWN, OPERATION_READS, OPERATION_WRITES } operation_access;

/* Whether the operation (session.*, world.*, cooldown.*, agent.*) is one of theirs. A read-only client may send those
 * that read; what it may do in a session is checked by the world. */
operation_access worlds_operation(const char *name);
/* Takes such a request, and answers it exactly once, now or later, from any thread. */
void worlds_handle(world_set *worlds, struct request *request);
/* Ends the sessions that were attached through that connection. */
void worlds_connection_closed(world_set *worlds, uint64_t connection);

#endif
