/* A world's side of the fleet: it is claimed before it is loaded, and handed back when it is unloaded. Without a fleet
 * these do nothing. */
#ifndef DAEMON_WORLD_CLAIMING_H
#define DAEMON_WORLD_CLAIMING_H

#include "daemon/world/state/live_world.h"

/* It waits for the database, unless the world is claimed already. */
bool world_make_claim(live_world *world, claim_reach reach, claimant asker, error *err);
/* Tells the fleet what the world uses, if that may have changed. */
void world_describe_usage(live_world *world);
/* For a world that is about to leave. False if it must first stay for a checkpoint. */
bool world_hand_back(live_world *world);
/* For a world whose claim is lost, and that has no sessions, no waiters and no checkpoint in flight. It is exported to
 * a file in the state folder, and forgotten. */
void world_give_up_claim(live_world *world);
/* After an import has replaced the local copy of an unloaded world. If the fleet does not take it, it is dropped. */
bool world_send_import(live_world *world, error *err);

#endif
