/* A session's connection to one run of the daemon: how its requests name it, the terms that it was given, and the
 * link or channel that carries its ticks. An outage replaces the connection, and keeps the session. */
#ifndef LIBCLIENT_WORLD_CONNECTION_H
#define LIBCLIENT_WORLD_CONNECTION_H

#include "libclient/world/session.h"

/* Adds the world's name and the session's token to `arguments`, which it takes over. NULL stands for no memory. */
json_t *world_address(const copse_world *world, json_t *arguments);
/* Adds to the arguments of an attach that the session may move, if the client knows several hosts. */
json_t *world_offer_failover(const copse_world *world, json_t *arguments);
/* Takes what the reply to an attach says of the session. */
copse_status world_take_terms(copse_world *world, json_t *terms);

/* Connects to the session socket, unless `*socket` is open already, and reads the ticket that ties it to a request. The
 * caller closes the socket, also after a failure, which only the client records. After COPSE_ERR_TIMEOUT it may call
 * again. */
copse_status connection_get_ticket(copse_client *client, int64_t deadline, int *descriptor, json_int_t *ticket);
/* Takes over the socket. */
void connection_use_link(copse_world *world, int socket);
/* These keep `world->descriptor`, if the game has asked for one, on the present transport. */
bool connection_watch(copse_world *world, error *err);
void connection_unwatch(copse_world *world);

/* Puts all of the kept order into its buffer. False when memory runs out. */
bool connection_copy_sent_order(copse_world *world);

#endif
