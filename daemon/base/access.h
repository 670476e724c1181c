/* Which of this machine's users may reach the daemon. */
#ifndef DAEMON_BASE_ACCESS_H
#define DAEMON_BASE_ACCESS_H

#include "daemon/base/settings.h"

/* Gives a socket in the state folder the owner and mode that admit the daemon's user and the group, and nobody else. */
bool access_guard_socket(const struct settings *settings, const char *path, error *err);
/* Whether the process at the other end of a Unix socket is the daemon's user, root or in the group. */
bool access_admit_peer(const struct settings *settings, int socket);
/* The same for a TCP connection on loopback, by the user who made it and the groups that the system lists for them. */
bool access_admit_tcp_peer(const struct settings *settings, int socket, error *err);

#endif
