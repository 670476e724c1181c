/* A world runs on one revision, and moves at the start of a tick to its coming one: the latest, or the one that it is
 * pinned to. */
#ifndef DAEMON_WORLD_REVISIONS_H
#define DAEMON_WORLD_REVISIONS_H

#include "daemon/world/state/live_world.h"

/* The revision of the next tick. Borrowed until the next call. */
revision *world_coming_revision(live_world *world);
/* Pin 0: follow the latest. */
bool world_pin(live_world *world, uint64_t pin, error *err);
/* A reference to the revision that an entry names. */
revision *world_find_revision(live_world *world, uint64_t number, error *err);
/* In a tick or a flush. Takes over the reference, and moves the agents and the navigation to it. */
void world_move_to_revision(live_world *world, revision *target);
/* Brings the navigation up to date with the running revision and the closed areas. With `replan`, the agents that a
 * change concerns get new paths. */
bool world_follow_meshes(live_world *world, bool replan, error *err);
/* The same while an entry is applied. A failure breaks the world. */
void world_update_nav(live_world *world);
/* The navigation as the next tick will have it, or during a tick as that one has. The simulation is left alone. */
world_nav *world_nav_for_queries(live_world *world, error *err);
/* Publishes the trees and meshes that the world uses, for revision checks. */
void world_note_assets_in_use(live_world *world);

#endif
