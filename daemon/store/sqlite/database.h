/* The database as files in the state folder: copse.db, its write-ahead log and that log's index. SQLite would go on
 * writing to files that have been removed or replaced, so the store checks them around each transaction, and whenever
 * the folder changes. The writing connection can still read all that it wrote, so it saves that to new files.
 *
 * Only the store's thread calls these, except where noted. */
#ifndef DAEMON_STORE_SQLITE_DATABASE_H
#define DAEMON_STORE_SQLITE_DATABASE_H

#include "daemon/base/settings.h"
#include "daemon/store/sqlite/wal.h"

#include <limits.h>
#include <pthread.h>

/* The daemon's lock file is among them: without it the folder may be another daemon's. */
typedef enum database_file { FILE_MAIN, FILE_WAL, FILE_INDEX, FILE_LOCK, DATABASE_FILES } database_file;

typedef struct database {
    const struct settings *settings;
    char path[PATH_MAX];
    sql writer;
    int folder_watch; /* Readable when something has happened in the folder; or -1. */
    wal_sample sample;
    bool has_sample;
    bool has_failed_commit;   /* Whose frames may still be in the log. */
    bool doubts_log;          /* An fsync of the log has failed, and Linux does not write those pages again. */
    int64_t postponed_frames; /* After a failed attempt to leave a reader behind, the next waits for this many. */

    pthread_rwlock_t lock; /* Of this group. Readers hold it while they open the files. */
    ino_t inodes[DATABASE_FILES];
    bool overwritten; /* In place, so what the daemon had stored is gone. */
} database;

/* Opens or creates the files, and migrates them. Close it even after a failure. */
bool database_open(database *files, const struct settings *settings, error *err);
void database_close(database *files);

/* Any thread. Whether the folder still has the files that the writer uses. */
bool database_is_in_place(database *files);
/* Any thread. Opens a connection that sees one state of the database. False, with a failure in `db`, if the files are
 * not in place. */
bool database_read(database *files, sql *db);

/* Makes the files fit for the next transaction, or fails because they cannot be. If it had to put new files in their
 * place, `notice` says why; otherwise that is left alone. */
bool database_maintain(database *files, error *notice, error *err);
/* Commits the writer's transaction. After a failure nothing of it is left, also for the next start. */
bool database_commit(database *files);

#endif
