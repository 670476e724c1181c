/* A fleet is the daemons that share one PostgreSQL database. That has the revisions, and each world's checkpoint and
 * journal. A daemon's own store then holds copies: of the revisions, and of the worlds that it has claimed (claim.h).
 *
 * Any thread may call these. Those with an `err` wait for the database, so no world may be ticking on that thread. */
#ifndef DAEMON_FLEET_FLEET_H
#define DAEMON_FLEET_FLEET_H

#include "daemon/base/settings.h"
#include "daemon/store/world_export.h"

#include <jansson.h>

struct fleet;

/* The message never quotes the URI, which may hold a password. */
bool fleet_check_uri(const char *uri, error *err);

/* Takes a lease, and brings the store's revisions up to date. The folder has joined: see join.h. */
struct fleet *fleet_open(const struct settings *settings, struct store *store, error *err);

/* These are called on the fleet's threads. */
typedef struct fleet_listener {
    void *context;
    void (*has_new_revision)(void *context);
    /* The database says that this host owns the world, but no claim is held, as after a restart. */
    void (*owns_unclaimed_world)(void *context, const char *world);
} fleet_listener;

/* `endpoint` is where this daemon listens on TCP, or NULL. */
void fleet_listen(struct fleet *fleet, fleet_listener listener, const char *endpoint);
/* Returns once no call of the listener is under way. */
void fleet_stop_listening(struct fleet *fleet);
/* Every claim has been given up. Accepts NULL. */
void fleet_close(struct fleet *fleet);

/* Makes the fleet's latest revision the store's latest now, where otherwise that takes up to half a second. */
bool fleet_follow_revisions(struct fleet *fleet, error *err);

typedef struct remote_world {
    const char *name;
    const char *host;           /* NULL if it is free. */
    const world_header *header; /* Of its last checkpoint. NULL if it has none. */
    span usage;                 /* From claim_describe_usage. Empty if it is not loaded, or died with its host. */
} remote_world;

/* The worlds that this host does not own, in order of name. */
typedef void remote_world_visitor(void *context, const remote_world *world);
bool fleet_each_remote_world(struct fleet *fleet, remote_world_visitor *visit, void *context, error *err);
/* Loads one of those without claiming it, as a trial of an import would. */
bool fleet_try_world(struct fleet *fleet, const char *name, import_trial_fn *trial, void *context, error *err);

/* The replies to fleet.hosts and fleet.worlds. NULL on failure. */
json_t *fleet_list_hosts(struct fleet *fleet, error *err);
json_t *fleet_list_worlds(struct fleet *fleet, error *err);

#endif
