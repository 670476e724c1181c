/* A world's *past* is what it takes to run its recent ticks again: keyframes, the journal's entries since the first of
 * them, and the revisions that those name. The keeper holds the past of all worlds, loaded or not, within one budget of
 * disk space. It gets the journal's files when checkpoints have made them needless, so keeping an entry costs nothing.
 *
 * Any thread may call it. What changes the past waits for the disk, so no world calls that in the course of its ticks.
 * A `name` is that of a world.
 */
#ifndef DAEMON_PAST_KEEPER_H
#define DAEMON_PAST_KEEPER_H

#include "daemon/journal/files.h"
#include "daemon/past/past_files.h"

struct past_keeper;
struct store;

/* Before any world is loaded, and before any push. Files of worlds that are not stored are removed. */
struct past_keeper *past_open(const struct settings *settings, struct store *store, error *err);
/* Before the store closes. Accepts NULL. */
void past_close(struct past_keeper *keeper);

/* ---- Changing it ---- */

/* What a world says about a checkpoint. */
typedef struct past_checkpoint {
    keyframe_head head;
    int64_t kept_micros;       /* How much the world wants kept. With 0, its past is deleted. */
    bool needs_keyframe;       /* Otherwise the keeper decides. */
    bool gives_way;            /* The world is ticking. */
    int64_t replay_nanos;      /* Roughly what it takes to replay the entries since the last checkpoint. */
    ARRAY(uint64_t) revisions; /* Those that it has left since then. */
} past_checkpoint;

/* On the store's thread, while that checkpoint is the stored one. A failure is logged, and shortens the past. */
void past_add_checkpoint(struct past_keeper *keeper, const char *name, const past_checkpoint *stored);
/* These two are the hooks of a journal_def. */
bool past_keep_journal_file(struct past_keeper *keeper, journal_file file, uint64_t last_sequence);
void past_note_hole(struct past_keeper *keeper, const char *name, uint64_t sequence);
/* After a load. A past that does not lead to this world, as after a backup was restored, is deleted. */
void past_check_world(struct past_keeper *keeper, const char *name, uint64_t lineage, uint64_t last_sequence);
/* Also deletes what release 0.1.0 had kept. */
void past_forget(struct past_keeper *keeper, const char *name);
/* Adds a file whatever the budget. Of `file`, give the kind, the sequence, and the head or the revision's number. */
bool past_add_file(struct past_keeper *keeper, const char *name, past_file file, span contents, error *err);
/* For a recording, where "ago" counts from that real time instead of the present. */
void past_stop_clock(struct past_keeper *keeper, const char *name, int64_t real_time);

/* ---- Looking at it. These never wait for the disk. ---- */

typedef struct past_extent {
    bool exists;            /* There is a keyframe. */
    bool lacks_keyframe;    /* The entries that come now follow a hole, or no keyframe at all. */
    keyframe_head first;    /* The oldest keyframe. */
    keyframe_head unbroken; /* The oldest that no known hole follows, unless it `lacks_keyframe`. */
    uint64_t bytes;
    int64_t stopped_at; /* See past_stop_clock. 0: the clock runs. */
    uint64_t edition;   /* Another number whenever the past is deleted and begun again. */
} past_extent;

past_extent past_extent_of(struct past_keeper *keeper, const char *name);
/* Replaces `files`, in order of sequence. Any of them may be gone by the time that it is opened. */
bool past_list(struct past_keeper *keeper, const char *name, past_files *files, error *err);

past_usage past_usage_of(struct past_keeper *keeper);

#endif
