/* A claim is this daemon's sole right to run a world and to write it to the fleet's database. It lasts until it is
 * handed back, or until another host takes the world because this one's lease has run out. Every write checks the
 * claim's fence in its own transaction, so a host that has lost a world cannot harm it.
 *
 * What is written under a claim goes through checkpoints.h and journal_blocks.h.
 *
 * These calls are for the world's thread. Only those with an `err` wait for the database. */
#ifndef DAEMON_FLEET_CLAIM_H
#define DAEMON_FLEET_CLAIM_H

#include "daemon/fleet/claim_def.h"

struct claim;
struct fleet;

/* Afterwards the local store and journal have the world, unless it is new. If the store has it beforehand, that copy
 * counts, and only REACH_OWN is tried: ERROR_STALE then says that the fleet has a later state of the world. Otherwise
 * ERROR_CONFLICT names the host that has it, and ERROR_NOT_FOUND says that there is none within reach. */
struct claim *claim_world(struct fleet *fleet, claim_def def, error *err);
/* Frees the claim, and leaves the world without an owner. No checkpoint is under way. If the database cannot be told,
 * the listener hears of the world later. */
bool claim_hand_back(struct claim *claim, error *err);
/* Frees it, and leaves the database as it is. */
void claim_free(struct claim *claim);

bool claim_is_lost(const struct claim *claim);
/* Whether a driver waits for the world on another host. */
bool claim_is_wanted(const struct claim *claim);
/* Whether the local copy was there before the claim, and no checkpoint of it has been sent since. */
bool claim_is_ahead(const struct claim *claim);
/* Whether another host was the last to save the world. */
bool claim_follows_another_host(const struct claim *claim);

#endif
