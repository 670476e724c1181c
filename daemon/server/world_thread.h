/* A world's thread serves its mail and its driver, keeps its deadlines, and ends when nobody needs the world. */
#ifndef DAEMON_SERVER_WORLD_THREAD_H
#define DAEMON_SERVER_WORLD_THREAD_H

#include "daemon/world/operation.h"

/* NULL if there is none of that name. */
const world_operation *world_operation_find(const char *name);

/* The thread's function, for a live_world. */
void *world_run(void *argument);
/* The same for a world with a journal, at the daemon's start. It loads the world, and then counts down `recovering`. */
void *world_recover_and_run(void *argument);

#endif
