/* The failures that many of a session's calls share. Each is recorded in the client. */
#ifndef LIBCLIENT_WORLD_FAILURES_H
#define LIBCLIENT_WORLD_FAILURES_H

#include "libclient/world/session.h"

/* Ends the session for this cause. From then on, calls give it again. */
copse_status world_end(copse_world *world, const error *why);
copse_status world_fail_memory(const copse_world *world);
/* For a handle that mirror_slot_of does not know. */
copse_status world_fail_actor(const copse_world *world, copse_actor actor);
copse_status world_fail_no_agent(const copse_world *world, copse_actor actor);
/* Whether it is a handle of this world. `what` opens the message. */
copse_status world_check_name(const copse_world *world, copse_name name, const char *what);
/* Whether the session lasts and is the driver's. `what` is something to do, such as "tick". */
copse_status world_check_driver(const copse_world *world, const char *what);
copse_status world_check_idle(const copse_world *world, const char *what);

#endif
