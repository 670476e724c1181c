/* The inspector: the operations that look at agents, and the hooks by which a world serves their watches and surveys.
 */
#ifndef DAEMON_INSPECT_HOOKS_H
#define DAEMON_INSPECT_HOOKS_H

#include "daemon/world/operation.h"

extern const world_operation inspect_operations[];
extern const world_inspector agent_inspector;

#endif
