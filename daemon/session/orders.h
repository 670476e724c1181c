/* An order is a driver's message in a tick: its inputs, its answers to a round, or a request for the next part of the
 * reply. This is the world's side of them. */
#ifndef DAEMON_SESSION_ORDERS_H
#define DAEMON_SESSION_ORDERS_H

#include "daemon/world/operation.h"

#define OUT_OF_MEMORY_IN_A_TICK "memory ran out, and the world is back at its last whole tick"

/* session.tick */
world_operation_fn tick_take_request;
/* Carries out the order that waits in the driver's link, if any. With `drain`, it also reads the socket. */
void tick_serve_link(live_world *world, bool drain);
#endif
