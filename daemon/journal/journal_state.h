/* The inside of a journal, which the world's thread (journal.c) and the journal's thread (drain.c) share. */
#ifndef DAEMON_JOURNAL_JOURNAL_STATE_H
#define DAEMON_JOURNAL_JOURNAL_STATE_H

#include "daemon/journal/journal_def.h"
#include "daemon/journal/log_file.h"
#include "daemon/journal/stage.h"

#include <pthread.h>

enum {
    MOST_STAGED_BYTES = 256 << 20,
    /* With this much to drain, a checkpoint is the quicker way to the disk, and the journal's thread leaves it the CPU.
     */
    OVERWHELMING_BYTES = MOST_STAGED_BYTES / 2,
    /* Entries that a checkpoint has are still drained, for the kept past, unless this much waits. */
    MOST_BACKLOG_BYTES = OVERWHELMING_BYTES / 2,
    WORTHWHILE_BYTES = 256 << 10, /* Less waits for more, which compresses better. */
    MOST_LOG_BYTES = 1 << 30,     /* Since the last checkpoint. One is asked for at a quarter of that. */
    RETRY_MICROS = 1000000,
};

typedef struct logged_file {
    journal_file file;
    uint64_t last_sequence, bytes;
    bool is_inherited; /* From an earlier run. */
} logged_file;

struct journal {
    journal_def def;
    uint64_t world_hash;
    _Atomic uint64_t last_file_number;

    /* The world's thread has these. */
    journal_mark end;
    pthread_t thread;
    bool has_thread;
    int64_t may_create_at; /* After a stage could not be made. */

    /* The journal's thread has these. */
    log_writer writer;
    ARRAY(logged_file) files; /* The last is the writer's, if that is open. */

    uint64_t reported_hole;
    int64_t may_sync_at;
    int64_t review_at;                       /* Of the spare stages, if there are more than usual. */
    int64_t may_write_at, may_make_spare_at; /* After a failure. */

    pthread_mutex_t lock; /* Of the rest. It is never held while the disk works. */
    pthread_cond_t has_work;
    ARRAY(stage *) filled; /* Oldest first. Entries are appended to the last. */
    ARRAY(stage *) spare;
    stage *draining; /* The one that the journal's thread is reading. */
    size_t staged_bytes, undrained_bytes;
    uint64_t log_bytes;
    /* Numbers of entries. Up to `lost`, only a checkpoint saves them from a crash, and up to `unsure` from a power cut.
     */
    uint64_t appended, written, synced, checkpointed, lost, unsure, hurried;
    uint64_t abandoned;                /* Entries up to this one need not be drained. */
    uint64_t hole;                     /* The last that will never be in a log file. */
    uint64_t cleaned_through;          /* The last `checkpointed` that the journal's thread has acted on. */
    int64_t unsynced_since, gap_since; /* When the oldest such entry was appended. */
    bool is_asleep;                    /* Without a deadline for entries. */
    bool is_closing;
    error stage_failure, log_failure;
    uint64_t entry_bytes, written_bytes, gaps;
};

/* With the lock held: the entries up to that one will never be in a log file. */
void journal_note_gap(struct journal *journal, uint64_t sequence, int64_t since);
/* For either thread. It names a file that is yet to be made. */
journal_file journal_next_file(struct journal *journal, journal_file_kind kind);
/* For the journal's thread, or for the world's if there is none. It removes the files whose entries a checkpoint has.
 */
void journal_remove_old_files(struct journal *journal, uint64_t checkpointed);
/* Likewise, and without the lock. It passes on a hole that is new. */
void journal_report_hole(struct journal *journal);

#endif
