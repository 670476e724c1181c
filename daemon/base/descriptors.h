/* The reserve of file descriptors. Clients may not use up the last ones, which the store and the worlds need in order
 * to save. A connection that gets one of them is turned away, and is told why if there is still room for that. */
#ifndef DAEMON_BASE_DESCRIPTORS_H
#define DAEMON_BASE_DESCRIPTORS_H

#include "core/base/error.h"

#include <sys/socket.h>

/* Fails if the limit is too low to run at all. */
bool descriptors_open(error *err);

/* Any thread. Each loaded world adds one to the reserve, because its journal closes its log file after a checkpoint and
 * must be able to open the next. */
void descriptors_count_worlds(int change);

/* Any thread. Fails with ERROR_LIMIT, and says which limit to raise, if only the reserve is left. */
bool descriptors_check_room(error *err);

/* As accept4, for one thread. It never fails for lack of descriptors or memory, on which libzmq would abort.
 * A connection that is `turned_away` is hung up on once a few more have been. */
int descriptors_accept(int listener, struct sockaddr *address, socklen_t *size, int flags, bool *turned_away);

#endif
