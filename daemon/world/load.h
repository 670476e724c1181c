/* Loading, creating and unloading the simulation of a live world. */
#ifndef DAEMON_WORLD_LOAD_H
#define DAEMON_WORLD_LOAD_H

#include "daemon/world/state/live_world.h"

/* Loads it unless it is loaded: its checkpoint, and then whatever its journal holds. ERROR_NOT_FOUND if there is no
 * such world. */
bool world_load(live_world *world, error *err);
/* An empty world with the settings of `header`. Nothing may be loaded. */
bool world_create(live_world *world, world_header header, error *err);
/* For a replica with nothing loaded: what store_copy_checkpoint gave. Unload it after a failure too. */
bool world_restore_copy(live_world *world, span copy, journal_mark *mark, error *err);
/* There may be no session and no checkpoint in flight. */
void world_unload(live_world *world);
sim *world_make_sim(const world_set *set, const world_header *header, const revision *trees, bool uses_workers,
                    error *err);

#endif
