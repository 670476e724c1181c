/* The world set holds a daemon's live worlds, their threads, and what they share. */
#ifndef DAEMON_WORLD_WORLD_SET_H
#define DAEMON_WORLD_WORLD_SET_H

#include "daemon/world/state/live_world.h"

/* With the set's lock held. NULL if it has no thread. */
live_world *worlds_find(const world_set *set, const char *name);
/* With the set's lock held. Adds a world with nothing loaded, and starts `run` on a new thread, for that world. */
bool worlds_add(world_set *set, const char *name, void *(*run)(void *world), live_world **added, error *err);
/* Takes an unloaded world out of the set, unless it has mail. Its thread must then call worlds_free_world. */
bool worlds_let_go(live_world *world);
/* The last thing that a world's thread does. */
void worlds_free_world(live_world *world);

typedef void aside_fn(world_set *set, struct request *request);
/* Runs it on a thread of its own and of low priority, for work that is long or reads the disk. False if it has refused
 * the request instead. */
bool worlds_run_aside(world_set *set, aside_fn *run, struct request *request);

/* Any thread. The store has a new latest revision: worlds that are not pinned move to it in their next tick. */
void worlds_notice_revision(world_set *worlds);

#endif
