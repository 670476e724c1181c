/* The journal's reader follows the chain of entries from a checkpoint's mark, through whichever files hold them. */
#ifndef DAEMON_JOURNAL_READER_H
#define DAEMON_JOURNAL_READER_H

#include "daemon/journal/entry.h"
#include "daemon/journal/files.h"

/* The entry's bytes are aligned, and last until it returns. False stops the reading. */
typedef bool entry_visitor(void *context, const journal_entry *entry);

typedef struct journal_reading {
    journal_mark mark; /* Set it to the checkpoint's. It moves past each entry that is given. */
    bool has_files;
    uint64_t last_seen; /* The highest number of an entry in any file. Above the mark, entries are missing before it. */
    bool is_damaged;    /* One that is missing had been synced, so no power cut explains it. */
} journal_reading;

/* It fails only if a file is there and cannot be read, or memory runs out. The files' bytes are not trusted. */
bool journal_read(const char *folder, const char *world, journal_reading *reading, entry_visitor *visit, void *context,
                  error *err);
/* The same for one file, wherever it lies. It leaves `has_files` and `is_damaged` alone. */
bool journal_read_file(const char *path, journal_file_kind kind, journal_reading *reading, entry_visitor *visit,
                       void *context, error *err);

#endif
