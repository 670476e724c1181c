/* A replay applies a world's journal to its freshly restored checkpoint. */
#ifndef DAEMON_WORLD_REPLAY_H
#define DAEMON_WORLD_REPLAY_H

#include "daemon/world/world_meta.h"

typedef struct replay {
    /* Set these. */
    journal_mark mark; /* The checkpoint's. It is moved to the last entry that was read. */
    span promises;     /* The checkpoint's promised changes. Those that the journal has made are taken off. */
    uint64_t stop_at;  /* This entry and all after it are left out. 0: none is. */

    bool has_files;
    bool lacks_entries; /* The files hold entries that follow a hole. */
    bool is_damaged;    /* No power cut explains the hole. */
    /* If an entry could not be applied: why, and the `stop_at` for another replay that avoids it. */
    error failure;
    uint64_t failed_at;

    live_world *world;
    /* A tick is applied only once its end has been read, since no game has heard of one that lacks it. Until then it
     * waits here, with the entries that came during it. */
    buffer waiting;
    uint64_t waiting_from; /* The number of the tick's entry. */
} replay;

/* False only if the files cannot be read or memory runs out. After a `failure`, the world must be restored again. */
bool world_replay(live_world *world, replay *run, error *err);

/* Its two steps, for entries from elsewhere; set `world` first. Each is false after a `failure`, and the first also at
 * `stop_at`. Always call the second, which frees what the first holds. */
bool replay_take_entry(replay *run, const journal_entry *entry, uint64_t sequence);
bool replay_finish(replay *run);

#endif
