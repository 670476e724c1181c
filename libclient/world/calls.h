/* A call is a request of a session beside its ticks. */
#ifndef LIBCLIENT_WORLD_CALLS_H
#define LIBCLIENT_WORLD_CALLS_H

#include "libclient/world/session.h"

/* Sends a request that covers all that the session has written: a writer submits first, and a driver's inputs go with
 * it. During an outage it waits for a daemon that is there. */
copse_status world_call_with_inputs(copse_world *world, const char *operation, json_t *arguments, client_reply *reply);
/* A request of this session beside its ticks. Updates in the reply go to the mirror. `reply` may be NULL. */
copse_status world_call(copse_world *world, const char *operation, json_t *arguments, span bytes, client_reply *reply);
/* The layout that the tree will have in the next tick. */
copse_status world_tree_layout(copse_world *world, copse_name tree, uint32_t *layout);

/* Takes this first part of a request's reply, and asks for the others. */
copse_status world_take_parts(copse_world *world, span first);

#endif
