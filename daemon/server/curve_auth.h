/* Who may come in over TCP: CURVE, and a ZAP handler that knows the allowed keys. */
#ifndef DAEMON_SERVER_CURVE_AUTH_H
#define DAEMON_SERVER_CURVE_AUTH_H

#include "daemon/base/settings.h"

#include <zmq.h>

/* Makes a socket that is not yet bound encrypted. Returns the handler's socket, which the caller polls and closes. */
void *curve_auth_open(void *context, void *guarded, const struct settings *settings, error *err);
/* Answers the handshakes that are waiting. */
void curve_auth_serve(void *curve_auth, const struct settings *settings);
/* Of a frame that came through the guarded socket. */
bool curve_auth_gave_full_access(const zmq_msg_t *frame);

#endif
