/* What a journal (journal.h) is opened with. */
#ifndef DAEMON_JOURNAL_JOURNAL_DEF_H
#define DAEMON_JOURNAL_JOURNAL_DEF_H

#include "daemon/journal/entry.h"
#include "daemon/journal/files.h"

typedef struct journal_def {
    const char *folder, *world; /* The first is borrowed. */
    bool syncs;                 /* False for a folder that need not survive a power cut. */
    uint64_t checkpointed;      /* The number of the last entry in the stored checkpoint. */
    journal_mark mark;          /* The end of what was replayed. */
    bool sets_files_aside;      /* Earlier runs' files are kept for a look, instead of being removed. */
    /* Called on the journal's thread when a sync that journal_hurry asked for is over, or something has failed. */
    void (*notify)(void *context);
    void *context;
    /* For keeping the past; each may be NULL, and is called on either thread. The first is offered each file that a
     * checkpoint has made needless, with the number of its last entry, and returns whether it has moved the file away.
     * The second hears that some entries up to that number are in no file. */
    bool (*keep_file)(void *context, journal_file file, uint64_t last_sequence);
    void (*note_hole)(void *context, uint64_t sequence);
} journal_def;

#endif
