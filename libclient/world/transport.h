/* A driver's orders and their replies go through a link of shared memory, or else through a channel of its own. A
 * failure here is passed to world_fail_session, unless the function says otherwise. */
#ifndef LIBCLIENT_WORLD_TRANSPORT_H
#define LIBCLIENT_WORLD_TRANSPORT_H

#include "libclient/world/session.h"

enum { NO_WAIT = -1 };

/* Sends the next batch as a tick's order, and keeps that in `world->sent`. After a failure the phase is still idle if
 * nothing can have been sent. */
copse_status transport_send_tick(copse_world *world, order_head head);
/* Sends the kept order once more. */
copse_status transport_resend_tick(copse_world *world);
/* Sends any other order. */
copse_status transport_send(copse_world *world, order_kind kind, span body);

/* With NO_WAIT, `part->bytes` is NULL if there is none yet. COPSE_ERR_TIMEOUT is only returned, and not recorded. */
copse_status transport_receive(copse_world *world, int64_t deadline, span *part);

#endif
