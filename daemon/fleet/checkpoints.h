/* The duty of sending claimed worlds' checkpoints, one transaction each, and what they use in between.
 *
 * Calls on a claim are for the world's thread, except where noted. Only those with an `err` wait for the database. */
#ifndef DAEMON_FLEET_CHECKPOINTS_H
#define DAEMON_FLEET_CHECKPOINTS_H

#include "daemon/store/checkpoint.h"

struct claim;
struct fleet;
struct pg;

/* Tells the other hosts, within a quarter of a second, whether the world has a driver and what a push must leave it.
 * It takes the bytes. */
void claim_describe_usage(struct claim *claim, bool is_driven, buffer *usage);

/* Any thread. Sends what the local store has of the world, which may be nothing. That must not change until `done`, and
 * has the journal's entries up to `sequence`. */
void claim_send_checkpoint(struct claim *claim, uint64_t sequence, checkpoint_done_fn *done, void *context);
/* The same at once, for a world that has no journal open. */
bool claim_send_checkpoint_now(struct claim *claim, error *err);
/* Removes the world's checkpoint and journal from the database. ERROR_NOT_FOUND if it has none. */
bool claim_empty_world(struct claim *claim, error *err);

/* The duty. It returns the microseconds until it is next due. */
int64_t send_checkpoints(struct fleet *fleet, struct pg *db);

#endif
