/* What the fleet's database says about hosts and worlds, read without claiming any. Any thread may call these.
 * They wait for the database, so no world may be ticking on that thread. */
#ifndef DAEMON_FLEET_LOOKUPS_H
#define DAEMON_FLEET_LOOKUPS_H

#include "daemon/store/world_export.h"

#include <jansson.h>

struct fleet;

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
