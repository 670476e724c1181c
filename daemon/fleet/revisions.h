/* The fleet numbers every revision. This gives it the new ones, and copies those of other hosts into the local store.
 */
#ifndef DAEMON_FLEET_REVISIONS_H
#define DAEMON_FLEET_REVISIONS_H

#include "core/base/error.h"

#include <stdint.h>

struct fleet;
struct pg;

/* Has the store take its revisions from the fleet, and give it the new ones. */
void revisions_serve_store(struct fleet *fleet);

/* Makes the fleet's latest revision the store's latest now, where otherwise that takes up to half a second. Any
 * thread may call it. It waits for the database, so no world may be ticking on that thread. */
bool fleet_follow_revisions(struct fleet *fleet, error *err);

/* The duty. It returns the microseconds until it is next due. */
int64_t follow_revisions(struct fleet *fleet, struct pg *db);

#endif
