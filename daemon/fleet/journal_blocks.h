/* A claimed world's journal goes to the database as blocks of entries. One transaction takes a block from every world,
 * so the number of commits does not grow with the number of worlds.
 *
 * Calls on a claim are for the world's thread, except where noted. */
#ifndef DAEMON_FLEET_JOURNAL_BLOCKS_H
#define DAEMON_FLEET_JOURNAL_BLOCKS_H

#include "daemon/journal/entry.h"

struct claim;
struct fleet;
struct pg;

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

/* Writes the blocks that the database has as files of the world's local journal. */
void journal_blocks_fetch(struct pg *db, struct claim *claim);

/* The duty. It returns the microseconds until it is next due. */
int64_t send_journals(struct fleet *fleet, struct pg *db);

#endif
