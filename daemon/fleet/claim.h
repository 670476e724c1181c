/* A claim is this daemon's sole right to run a world and to write it to the fleet's database. It lasts until it is
 * handed back, or until another host takes the world because this one's lease has run out. Every write checks the
 * claim's fence in its own transaction, so a host that has lost a world cannot harm it.
 *
 * These calls are for the world's thread. Only those with an `err` wait for the database. */
#ifndef DAEMON_FLEET_CLAIM_H
#define DAEMON_FLEET_CLAIM_H

#include "daemon/fleet/fleet.h"
#include "daemon/journal/entry.h"
#include "daemon/store/checkpoint.h"

struct claim;

/* How far a claim may go. Each includes those before it. */
typedef enum claim_reach {
    REACH_OWN,     /* A world that this host owns already. */
    REACH_FREE,    /* One that has no owner. */
    REACH_LAPSED,  /* One whose owner's lease has run out, for which it waits; or a new one. */
    REACH_DAMAGED, /* One whose checkpoint is damaged, and is about to be replaced. */
} claim_reach;

/* The one for whom a claim is made. Zeroed, it never gives up. */
typedef struct claimant {
    /* Called on the caller's thread before each try. False, with the cause, ends the wait for another host. */
    bool (*is_waiting)(void *context, error *err);
    void *context;
} claimant;

typedef struct claim_def {
    const char *world; /* Borrowed for as long as the claim lasts. */
    claim_reach reach;
    /* Called on another thread when more has become durable, something has failed, or the claim is lost. */
    void (*notify)(void *context);
    void *context;
    claimant asker;
} claim_def;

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

/* Tells the other hosts, within a quarter of a second, whether the world has a driver and what a push must leave it.
 * It takes the bytes. */
void claim_describe_usage(struct claim *claim, bool is_driven, buffer *usage);

/* ---- Checkpoints ---- */

/* Any thread. Sends what the local store has of the world, which may be nothing. That must not change until `done`, and
 * has the journal's entries up to `sequence`. */
void claim_send_checkpoint(struct claim *claim, uint64_t sequence, checkpoint_done_fn *done, void *context);
/* The same at once, for a world that has no journal open. */
bool claim_send_checkpoint_now(struct claim *claim, error *err);
/* Removes the world's checkpoint and journal from the database. ERROR_NOT_FOUND if it has none. */
bool claim_empty_world(struct claim *claim, error *err);

/* ---- The journal ---- */

/* The world's journal is opened after that entry. What follows counts as durable only after the next checkpoint. */
void claim_open_journal(struct claim *claim, uint64_t sequence);
/* The same need for a checkpoint, in a journal that is open. */
void claim_require_checkpoint(struct claim *claim);
/* Copies the entry that follows `mark`, to be sent within a quarter of a second. */
void claim_append(struct claim *claim, const journal_entry *entry, journal_mark mark);
void claim_hurry(struct claim *claim);

/* A driver can keep a copy of the entries that the database lacks, and bring it to the next host. This appends those
 * that it has not been given, and returns the number of the last, or 0. With `from_the_start`, it has none of them. */
uint64_t claim_give_unsent(struct claim *claim, bool from_the_start, buffer *out);
/* Puts such a copy beside the world's local journal, before the world is loaded. The bytes are not trusted. */
bool claim_take_unsent(struct claim *claim, span entries, error *err);

typedef struct claim_status {
    uint64_t durable_through; /* The loss of this host would lose no entry up to this one. */
    int64_t lag_micros;       /* The age of the oldest that it would lose. */
    bool needs_checkpoint;
    bool is_failing;
    uint64_t sent_bytes; /* Of checkpoints and the journal, in all. */
} claim_status;

/* Any thread. */
claim_status claim_get_status(struct claim *claim);

#endif
