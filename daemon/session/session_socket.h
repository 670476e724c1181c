/* The session socket. A local driver connects, reads a ticket, and names that in its request to attach; the world then
 * takes the connection from here. So a session has its socket from its first moment. */
#ifndef DAEMON_SESSION_SESSION_SOCKET_H
#define DAEMON_SESSION_SESSION_SOCKET_H

#include "daemon/base/settings.h"

typedef struct session_socket session_socket;

session_socket *session_socket_open(const struct settings *settings, error *err);
/* Accepts NULL. */
void session_socket_close(session_socket *listening);
/* Any thread. The caller then owns the socket. -1 if there is no such ticket, or its holder has gone. */
int session_socket_claim(session_socket *listening, uint64_t ticket);
/* Any thread. Whether it could be claimed. */
bool session_socket_has_ticket(session_socket *listening, uint64_t ticket);

#endif
