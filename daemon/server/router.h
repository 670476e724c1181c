/* The router takes each request to the thread that runs its operation. */
#ifndef DAEMON_SERVER_ROUTER_H
#define DAEMON_SERVER_ROUTER_H

#include "daemon/world/state/set_state.h"

struct router;

/* All that it is given must outlast it. */
struct router *router_start(const struct settings *settings, struct store *store, world_set *worlds,
                            const char *tcp_address, error *err);
/* Answers what it holds. Accepts NULL. */
void router_stop(struct router *router);

/* A server_handler. */
void router_route(void *context, struct request *request);
void router_connection_closed(void *context, uint64_t connection);

#endif
