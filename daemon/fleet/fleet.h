/* A fleet is the daemons that share one PostgreSQL database. That has the revisions, and each world's checkpoint and
 * journal. A daemon's own store then holds copies: of the revisions, and of the worlds that it has claimed (claim.h).
 *
 * Any thread may call these. Those with an `err` wait for the database, so no world may be ticking on that thread. */
#ifndef DAEMON_FLEET_FLEET_H
#define DAEMON_FLEET_FLEET_H

#include "daemon/base/settings.h"
#include "daemon/fleet/fleet_listener.h"

struct fleet;
struct store;

/* The message never quotes the URI, which may hold a password. */
bool fleet_check_uri(const char *uri, error *err);

/* Takes a lease, and brings the store's revisions up to date. The folder has joined: see join.h. */
struct fleet *fleet_open(const struct settings *settings, struct store *store, error *err);

/* `endpoint` is where this daemon listens on TCP, or NULL. */
void fleet_listen(struct fleet *fleet, fleet_listener listener, const char *endpoint);
/* Returns once no call of the listener is under way. */
void fleet_stop_listening(struct fleet *fleet);
/* Every claim has been given up. Accepts NULL. */
void fleet_close(struct fleet *fleet);

#endif
