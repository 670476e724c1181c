/* A client that knows several hosts of a fleet can resume its session on another. Nothing that it has been told may
 * then be missing there. So a driver is given a copy of the entries that the fleet's database lacks, and a writer's
 * request is answered only once the database has its effect. */
#ifndef DAEMON_SESSION_FAILOVER_H
#define DAEMON_SESSION_FAILOVER_H

#include "daemon/session/session.h"

/* Appends an update with the entries that the session has not been given, if it is such a driver. */
void failover_give_entries(live_world *world, struct session *session, buffer *updates);
/* Whether the request has to be put off, if it is such a writer's. `has_changed` says that it has just made an entry.
 */
bool failover_must_wait(live_world *world, struct session *session, bool has_changed);

#endif
