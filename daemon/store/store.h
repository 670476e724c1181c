/* The SQLite file. One connection writes, on a thread of its own; each read has a connection of its own, on the
 * caller's thread. Any thread may call anything here. A write that fails has no effect, and gives ERROR_STORAGE. */
#ifndef DAEMON_STORE_STORE_H
#define DAEMON_STORE_STORE_H

#include "daemon/base/settings.h"

struct store;

/* Opens or creates the file in the state folder, whose lock the caller holds. `settings` is borrowed. */
struct store *store_open(const struct settings *settings, error *err);
/* Waits for the writes that are queued, and fails if the state folder does not hold what was stored. */
bool store_check(struct store *store, error *err);
/* Whether the state folder still has the store's files. If not, the next write saves them again or fails. */
bool store_is_in_place(struct store *store);
/* Finishes the writes that are queued. Accepts NULL. */
void store_close(struct store *store);

typedef struct store_health {
    error failure; /* Of the last write; ERROR_NONE if that succeeded. */
    uint64_t commits, failures, checkpoints, checkpoint_bytes, file_bytes;
} store_health;

/* Never waits for the disk. After a failure it queues a trial write, whose outcome a later call shows. */
store_health store_get_health(struct store *store);

/* A trouble is a standing fault of one part of a world, such as its "checkpoint" or its "journal". The daemon is
 * unhealthy until it is withdrawn, or the world is removed or replaced by an import. It outlasts the world's thread but
 * not the daemon. None of these calls waits for the disk or logs anything. `part` is a literal. */
#define TROUBLE_CHECKPOINT "checkpoint"

/* Replaces the part's earlier trouble. The text should name the world. */
void store_report_trouble(struct store *store, const char *world, const char *part, const error *trouble);
/* With a NULL `part`, all of the world's. */
void store_withdraw_trouble(struct store *store, const char *world, const char *part);

typedef void trouble_visitor(void *context, const char *world, const char *part, const error *trouble);

/* Oldest first. `visit` must not call the store. */
void store_each_trouble(struct store *store, trouble_visitor *visit, void *context);

/* Adds a line to `copse log` and to the daemon's log, without waiting. `world` may be NULL. `action` is a word such as
 * "attach" or "cooldown.set". */
void store_log(struct store *store, const char *client, const char *world, const char *action, const char *format, ...)
    PRINTF_LIKE(5, 6);

typedef struct log_entry {
    int64_t number, time; /* Real time, in microseconds. */
    const char *client, *world, *action, *detail;
} log_entry;

typedef void log_visitor(void *context, const log_entry *entry);

/* The last `most` entries with a number above `after`, oldest first; with `world`, only its own. */
bool store_each_log_entry(struct store *store, const char *world, int64_t after, int64_t most, log_visitor *visit,
                          void *context, error *err);

/* A consistent copy of the database in a file without a name, which the caller closes; or -1. Writes go on.
 * One call at a time. */
int store_backup(struct store *store, error *err);

#endif
