/* session.attach begins a session, and sends it the world as it is. */
#ifndef DAEMON_SESSION_ATTACH_H
#define DAEMON_SESSION_ATTACH_H

#include "daemon/world/operation.h"

world_operation_fn session_attach;

#endif
