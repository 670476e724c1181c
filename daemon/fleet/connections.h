/* The fleet's pool of connections, for the threads that have none of their own. While the lease cannot be renewed, no
 * other connection tries the database. */
#ifndef DAEMON_FLEET_CONNECTIONS_H
#define DAEMON_FLEET_CONNECTIONS_H

#include "daemon/fleet/fleet_state.h"

/* A connection from the pool. It has a failure from the start while the lease cannot be renewed. */
pg *fleet_borrow(struct fleet *fleet);
/* As pg_finish. */
bool fleet_return(struct fleet *fleet, pg *db, error *err);
/* Gives a duty's connection the failure of the last renewal, if there was one. */
void fleet_heed_failure(struct fleet *fleet, pg *db);

#endif
