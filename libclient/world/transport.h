/* A driver's orders and their replies go through a link of shared memory, or else through a channel of its own. A
 * failure here is passed to world_fail_session, unless the function says otherwise. */
#ifndef LIBCLIENT_WORLD_TRANSPORT_H
#define LIBCLIENT_WORLD_TRANSPORT_H

#include "libclient/world/session.h"

enum { NO_WAIT = -1 };

/* Connects to the session socket, unless `*socket` is open already, and reads the ticket that ties it to a request. The
 * caller closes the socket, also after a failure, which only the client records. After COPSE_ERR_TIMEOUT it may call
 * again. */
copse_status transport_get_ticket(copse_client *client, int64_t deadline, int *descriptor, json_int_t *ticket);
/* Takes over the socket. */
void transport_use_link(copse_world *world, int socket);
/* These keep `world->descriptor`, if the game has asked for one, on the present transport. */
bool transport_watch(copse_world *world, error *err);
void transport_unwatch(copse_world *world);

/* Sends the next batch as a tick's order, and keeps that in `world->sent`. After a failure the phase is still idle if
 * nothing can have been sent. */
copse_status transport_send_tick(copse_world *world, order_head head);
/* Sends the kept order once more. */
copse_status transport_resend_tick(copse_world *world);
/* Sends any other order. */
copse_status transport_send(copse_world *world, order_kind kind, span body);
/* Puts all of the kept order into its buffer. False when memory runs out. */
bool transport_copy_sent_order(copse_world *world);
/* With NO_WAIT, `part->bytes` is NULL if there is none yet. COPSE_ERR_TIMEOUT is only returned, and not recorded. */
copse_status transport_receive(copse_world *world, int64_t deadline, span *part);

#endif
