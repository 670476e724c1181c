/* Who may come in over TCP: CURVE, and a ZAP handler that knows the allowed keys. */
#ifndef DAEMON_SERVER_CURVE_AUTH_H
#define DAEMON_SERVER_CURVE_AUTH_H

#include "daemon/base/settings.h"

#include <zmq.h>

/* Makes a socket that is not yet bound encrypted. Returns the handler's socket, which the caller polls and closes. */
void *gate_open(void *context, void *guarded, const settings *chosen, error *err);
/* Answers the handshakes that are waiting. */
void gate_serve(void *gate, const settings *chosen);
/* Of a frame that came through the guarded socket. */
bool gate_gave_full_access(const zmq_msg_t *frame);

#endif
