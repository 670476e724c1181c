/* agent.show and agent.why tell about one agent as it is now. */
#ifndef DAEMON_INSPECT_SHOW_H
#define DAEMON_INSPECT_SHOW_H

#include "daemon/world/operation.h"

world_operation_fn agent_show, agent_why;

#endif
