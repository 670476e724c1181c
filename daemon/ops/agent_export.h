/* A session's request for the bytes that take an actor's agent and cooldowns to another world. */
#ifndef DAEMON_OPS_AGENT_EXPORT_H
#define DAEMON_OPS_AGENT_EXPORT_H

#include "daemon/world/operation.h"

world_operation_fn session_export_agent;

#endif
