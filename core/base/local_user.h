/* Finds out which of this machine's users is behind a TCP connection on loopback. A Unix socket has permissions and
 * SO_PEERCRED. TCP has neither, but the kernel's table of sockets records who made each one. */
#ifndef CORE_BASE_LOCAL_USER_H
#define CORE_BASE_LOCAL_USER_H

#include "core/base/error.h"

#include <sys/types.h>

/* `connection` is an accepted socket. It fails with ERROR_DENIED if the other end is not an open socket on this
 * machine, or if the kernel will not say. */
bool local_user_of_connection(int connection, uid_t *user, error *err);
/* Asks the system's user database, and so may be slow. */
bool local_user_is_in_group(uid_t user, gid_t group);

#endif
