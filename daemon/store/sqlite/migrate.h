/* A migration takes a database from one version of the schema to the next. */
#ifndef DAEMON_STORE_SQLITE_MIGRATE_H
#define DAEMON_STORE_SQLITE_MIGRATE_H

#include "daemon/store/sqlite/sql.h"

/* Brings an open database, which may be empty, to the version of the last script and into WAL mode. An older one is
 * first copied to PATH.vVERSION.backup. A newer or foreign one is refused untouched. */
bool migrate(sql *db, const char *path, const char *const *scripts);

#endif
