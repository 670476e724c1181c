/* A world's journal holds every entry since its last checkpoint. The world's thread appends an entry to a stage, where
 * it is safe from the death of the daemon. The journal's own thread then compresses it into a log file and syncs that.
 *
 * Appending never waits for that thread. If it falls too far behind, or the disk fails, the journal gives up its oldest
 * entries and has a *gap*: a crash would then lose what follows the gap too. The next checkpoint closes it.
 *
 * These calls are for the world's thread, unless they say otherwise. */
#ifndef DAEMON_JOURNAL_JOURNAL_H
#define DAEMON_JOURNAL_JOURNAL_H

#include "daemon/journal/journal_def.h"

struct journal;

/* It makes no file before the first entry. Earlier runs' files go with the next checkpoint. NULL on failure. */
struct journal *journal_open(const journal_def *def, error *err);
/* Syncs the entries that no checkpoint has; if there are none, it removes the files. Accepts NULL. */
void journal_close(struct journal *journal);

/* Returns the journal's copy, which lasts until the next entry; or, if there is no room for one, the original. */
journal_entry journal_append(struct journal *journal, const journal_entry *entry);
journal_mark journal_end(const struct journal *journal);
/* Lets the journal's thread begin on what was appended. Call it when the game has its turn. */
void journal_release(struct journal *journal);
/* Has it sync all entries so far without delay. */
void journal_hurry(struct journal *journal);
/* The stored checkpoint lacks something that later entries need, so they count as durable only after the next. */
void journal_require_checkpoint(struct journal *journal);
/* A checkpoint with the entries up to that one is on the disk. */
void journal_checkpointed(struct journal *journal, uint64_t sequence);

typedef struct journal_status {
    uint64_t durable_through; /* A power cut loses no entry up to this one. */
    int64_t lag_micros;       /* The age of the oldest that it would lose. */
    bool has_gap, needs_checkpoint;
    error failure;                             /* Of the disk, until it works again. */
    uint64_t entry_bytes, written_bytes, gaps; /* Totals. */
} journal_status;

/* Any thread. */
void journal_get_status(struct journal *journal, journal_status *status);

#endif
