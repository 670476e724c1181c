/* A stage is a mapped file that entries are first written to. That costs a copy and no system call, and the kernel
 * keeps the bytes if the daemon dies. A stage is never synced: it is used again once its entries are in a log file. */
#ifndef DAEMON_JOURNAL_STAGE_H
#define DAEMON_JOURNAL_STAGE_H

#include "core/base/buffer.h"
#include "daemon/journal/files.h"

#include <signal.h>

/* The first bytes of the file. Entries follow, up to one that does not continue the chain. */
#define STAGE_MAGIC "COPSEST1"
enum {
    STAGE_START = sizeof STAGE_MAGIC - 1,
    LARGEST_USUAL_STAGE = 32 << 20, /* A larger one was made for a single entry, and is not used again. */
};

typedef struct stage {
    journal_file file;
    char *bytes;
    size_t size;
    _Atomic bool is_lost; /* What is written here no longer reaches a file. */

    /* These are the journal's, under its lock. */
    size_t used, drained;   /* Offsets: the end of the entries, and of those that a log file has. */
    uint64_t last_sequence; /* Of its entries. */
    int64_t filled_at;      /* When its oldest entry that is not drained was written. */
} stage;

static inline bool stage_is_reusable(const stage *each)
{
    return !each->is_lost && each->size <= LARGEST_USUAL_STAGE;
}

/* With `fills`, the system supplies its memory now. Otherwise the first write to each page waits for that. */
stage *stage_create(const char *folder, journal_file file, size_t size, bool fills, error *err);
/* Writes entries in their stored form as a new stage of a journal that is not open, and syncs it. */
bool stage_write(const char *folder, const char *world, span entries, error *err);
/* Leaves the file. */
void stage_free(stage *unused);
/* Frees it and removes the file. */
void stage_remove(stage *unused, const char *folder);
/* Marks it as lost if somebody has removed its file, since it would then take entries and keep none. */
void stage_look_for_file(stage *each, const char *folder);
/* Call it before touching a stage's bytes, and with NULL before freeing the stage. If the kernel cannot provide a page,
 * as on a full copy-on-write file system, the stage is then marked as lost instead of the daemon being killed. */
void stage_guard(stage *touched);

#endif
