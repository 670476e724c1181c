/* agent.frame: all that a picture of a world shows, taken at one tick. It is the map, and for one actor the answers of
 * agent.show, agent.why and agent.query. */
#ifndef DAEMON_INSPECT_FRAME_H
#define DAEMON_INSPECT_FRAME_H

#include "daemon/world/operation.h"

world_operation_fn agent_frame;

#endif
