/* A host's identity is the id under which it holds a lease and owns worlds. Two daemons must never share one, though
 * state folders get copied with machine images. So it lasts through a restart only for the sake of its worlds. */
#ifndef DAEMON_FLEET_IDENTITY_H
#define DAEMON_FLEET_IDENTITY_H

#include "daemon/base/settings.h"

/* Keeps the folder's id if that owns worlds and no other daemon is using it, and otherwise gives the folder a new one.
 * It also removes the rows of hosts that have long been dead. The folder has joined. */
bool identity_choose(const struct settings *settings, uint64_t *host, error *err);

#endif
