/* The duty of renewing this host's lease, and of comparing its claims with what the database says that it owns. */
#ifndef DAEMON_FLEET_LEASE_H
#define DAEMON_FLEET_LEASE_H

#include <stdint.h>

struct fleet;
struct pg;

/* Returns the microseconds until it is next due. */
int64_t renew_lease(struct fleet *fleet, struct pg *db);

#endif
