/* Checks that the game's process has room for what ZeroMQ is about to make. ZeroMQ aborts the process when it cannot
 * get a descriptor for a poller, or a thread, so the library tries first and fails with an error. */
#ifndef LIBCLIENT_HEADROOM_H
#define LIBCLIENT_HEADROOM_H

#include "core/base/error.h"

/* For a new ZeroMQ context and its first channel. */
bool headroom_for_context(error *err);
/* For one more channel. */
bool headroom_for_channel(error *err);

#endif
