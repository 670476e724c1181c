/* What the store needs of SQLite's write-ahead log (WAL) beyond SQL. It reads the WAL index, whose layout is part of
 * SQLite's file format, and goes through SQLite's own handles, because closing another descriptor of the database would
 * drop the process's locks. The connection is in WAL mode, has read once, and is between transactions. */
#ifndef DAEMON_STORE_SQLITE_WAL_H
#define DAEMON_STORE_SQLITE_WAL_H

#include "daemon/store/sqlite/sql.h"

/* The size of a new database's pages. Those of an older one are smaller. */
enum { DATABASE_PAGE_BYTES = 16384 };

/* How many committed pages the log holds. This one may also be called inside a transaction. */
uint32_t wal_frames(sql *db);

/* A commit whose fsync failed is rolled back in memory, but its frames stay in the file, and the next start would
 * recover them. This cuts them off. It leaves the connection's failure as it is. */
bool wal_drop_uncommitted(sql *db);

/* SQLite changes the main file only when it copies pages from the log. If the file has changed between two samples
 * and the log's progress has not, something else wrote to it. */
typedef struct wal_sample {
    uint64_t main_file; /* A hash of its size and its first pages. */
    uint64_t progress;
} wal_sample;

/* False while another connection is copying, or if the file cannot be read. */
bool wal_take_sample(sql *db, wal_sample *sample);

#endif
