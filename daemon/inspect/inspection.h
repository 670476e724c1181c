/* The agent.* operations, with the watches and histories behind them. */
#ifndef DAEMON_INSPECT_INSPECTION_H
#define DAEMON_INSPECT_INSPECTION_H

#include "daemon/world/inspector.h"

extern const world_inspector agent_inspector;

#endif
