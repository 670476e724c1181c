/* The SQLite file as a whole: opening it, its health, and the thread that runs the writes which transactions.h queues.
 * Any thread may call anything here. */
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
/* Deletes all revisions and worlds. Close the store next. */
bool store_clear(struct store *store, error *err);
/* Finishes the writes that are queued. Accepts NULL. */
void store_close(struct store *store);

typedef struct store_health {
    error failure; /* Of the last write; ERROR_NONE if that succeeded. */
    uint64_t commits, failures, checkpoints, checkpoint_bytes, file_bytes;
} store_health;

/* Never waits for the disk. After a failure it queues a trial write, whose outcome a later call shows. */
store_health store_get_health(struct store *store);

/* A consistent copy of the database in a file without a name, which the caller closes; or -1. Writes go on.
 * One call at a time. */
int store_backup(struct store *store, error *err);

#endif
