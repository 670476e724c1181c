/* The agent.* operations, with the watches and histories behind them. */
#ifndef DAEMON_INSPECT_HOOKS_H
#define DAEMON_INSPECT_HOOKS_H

#include "daemon/world/inspect_hooks.h"

extern const world_inspector agent_inspector;

#endif
