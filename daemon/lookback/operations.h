/* The operations on a world's past. Each is defined in a file of this folder. */
#ifndef DAEMON_LOOKBACK_OPERATIONS_H
#define DAEMON_LOOKBACK_OPERATIONS_H

#include "daemon/world/operation.h"

extern const world_operation lookback_operations[];

world_operation_fn agent_history, world_verify, world_compare, world_record;

/* It names no world, and waits for the disk. */
void recording_open(world_set *set, struct request *request);

#endif
