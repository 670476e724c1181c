/* A copsed that belongs to one client. It stops when that client's process ends, however it ends. */
#ifndef LIBCLIENT_PRIVATE_DAEMON_H
#define LIBCLIENT_PRIVATE_DAEMON_H

#include "core/base/error.h"

#include <stdint.h>

typedef struct private_daemon private_daemon;

/* Does not start it yet. `folder` NULL: a temporary one. `program` NULL: look for it. */
private_daemon *private_daemon_create(const char *folder, const char *program, uint32_t workers, error *err);
/* Stops it, by force at the deadline, and removes a temporary folder. Accepts NULL. */
void private_daemon_destroy(private_daemon *daemon, int64_t deadline);
const char *private_daemon_folder(const private_daemon *daemon);

bool private_daemon_start(private_daemon *daemon, int64_t deadline, error *err);
/* Starts it again if it has ended, but after a failed start only once a second. True once it is ready. If it is still
 * starting at the deadline, a later call goes on waiting for it. */
bool private_daemon_revive(private_daemon *daemon, int64_t deadline, error *err);
/* It has ended even after a failure, which means that it could not save. */
bool private_daemon_stop(private_daemon *daemon, bool crash, int64_t deadline, error *err);

#endif
