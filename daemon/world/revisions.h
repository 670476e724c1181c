/* A world runs on one revision, and moves at the start of a tick to its coming one: the latest, or the one that it is
 * pinned to. */
#ifndef DAEMON_WORLD_REVISIONS_H
#define DAEMON_WORLD_REVISIONS_H

#include "daemon/world/live_world.h"

/* The revision of the next tick. Borrowed until the next call. */
revision *world_coming_revision(live_world *world);
/* Pin 0: follow the latest. */
bool world_pin(live_world *world, uint64_t pin, error *err);
/* Moves the navigation to the meshes of `source`. With `replan`, agents on their way get new paths if they differ. */
bool world_follow_meshes(live_world *world, revision *source, bool replan, error *err);
/* Moves the navigation to the coming revision, and opens and closes what was asked for. */
bool world_update_nav(live_world *world, error *err);
/* Publishes the trees and meshes that the world uses, for revision checks. */
void world_note_assets_in_use(live_world *world);

#endif
