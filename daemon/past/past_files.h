/* The files of the kept past. They lie in the state folder's `history/`, as WORLD-SEQUENCE-NUMBER.KIND. WORLD is the
 * hash of the world's name. SEQUENCE is the number of the last journal entry that the file concerns. They are not
 * synced: the past is an aid, and what a power cut damages is noticed by its checksums. */
#ifndef DAEMON_PAST_PAST_FILES_H
#define DAEMON_PAST_PAST_FILES_H

#include "daemon/base/settings.h"
#include "daemon/past/keyframe.h"

#include <limits.h>

typedef enum past_file_kind {
    PAST_KEYFRAME,
    PAST_LOG,       /* A log file of the journal. */
    PAST_STAGE,     /* A stage of the journal, which a crash has left. */
    PAST_REVISION,  /* Empty. Earlier entries need revision NUMBER. */
    PAST_HOLE,      /* Empty. Some earlier entries are missing. */
    PAST_DECISIONS, /* See old_decisions.h. */
    PAST_DRAFT      /* One that is being written. */
} past_file_kind;

typedef struct past_file {
    past_file_kind kind;
    uint64_t world, sequence, number;
    uint64_t bytes;        /* Of the disk, in whole blocks. */
    keyframe_head head;    /* Of a keyframe. */
    struct revision *held; /* Of a revision, in the keeper's own list. */
} past_file;

typedef ARRAY(past_file) past_files;

/* The disk space that the files of all worlds take. */
typedef struct past_usage {
    uint64_t bytes, budget; /* The budget is that of the last change, within the free space. */
    uint64_t cuts;          /* How often it has shortened a world's past. */
} past_usage;

/* Returns `path`. */
const char *past_path(const struct settings *settings, const past_file *file, char path[PATH_MAX]);
/* Those of all worlds, with their sizes and heads. It removes drafts, and keyframes whose heads are damaged. */
bool past_find_files(const struct settings *settings, past_files *files, error *err);
/* Moves a file of the state folder to its place, and sets its size. */
bool past_move_in(const struct settings *settings, const char *from, past_file *file, error *err);

/* A draft is a file that is being written. Once it is closed, past_move_in takes its path. */
typedef struct past_draft {
    char path[PATH_MAX];
    int descriptor;
} past_draft;

bool past_draft_open(past_draft *draft, const struct settings *settings, error *err);
bool past_draft_append(past_draft *draft, span bytes, error *err);
bool past_draft_sync(past_draft *draft, error *err);
/* Removes the file unless it `is_whole`, and returns that. */
bool past_draft_close(past_draft *draft, bool is_whole);

#endif
