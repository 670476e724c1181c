#include "daemon/store/sqlite/migrate.h"

#include "daemon/base/log.h"
#include "daemon/store/sqlite/row_checksum.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x43505345 /* "CPSE" */ };

static bool check_identity(sql *db, int64_t version, int newest)
{
    int64_t application = sql_integer(db, "PRAGMA application_id", NULL);
    bool empty = !application && !version && !sql_integer(db, "SELECT count(*) FROM sqlite_schema", NULL);
    if (!empty && (application != APPLICATION_ID || version < 1))
        return SQL_FAIL(db, ERROR_DAMAGED, "it is another program's database, and was left as it is");
    if (version > newest)
        return SQL_FAIL(db, ERROR_DAMAGED,
                        "a newer Copse wrote it (version %lld; this one reads up to %d), and it was left as it is",
                        (long long)version, newest);
    return sql_ok(db);
}

static bool enter_wal_mode(sql *db)
{
    sqlite3_stmt *query = sql_query(db, "PRAGMA journal_mode = WAL", NULL);
    bool entered = sql_row(db, query) && strcmp(column_text(query, 0), "wal") == 0;
    sqlite3_reset(query);
    return entered || SQL_FAIL(db, ERROR_STORAGE, "its file system does not support a write-ahead log");
}

static bool back_up(sql *db, const char *path, int version)
{
    char copy[PATH_MAX + 32];
    snprintf(copy, sizeof copy, "%s.v%d.backup", path, version);
    if (sql_copy_to(db, copy)) {
        log_info("migrating the store; its version %d is kept as %s", version, copy);
        return true;
    }
    unlink(copy);
    return FAIL(&db->failure, db->failure.code, "cannot back it up before migrating: %s", db->failure.text);
}

bool migrate(sql *db, const char *path, const char *const *scripts)
{
    int newest = 0;
    while (scripts[newest])
        newest++;
    int64_t version = sql_integer(db, "PRAGMA user_version", NULL);
    if (!check_identity(db, version, newest)) {
        if (db->handle)
            sqlite3_db_config(db->handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        return false;
    }
    if (!enter_wal_mode(db) || version == newest)
        return sql_ok(db);
    if (version && !back_up(db, path, (int)version))
        return false;
    char stamp[96];
    snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID, newest);
    row_checksum_register(db);
    sql_script(db, "BEGIN IMMEDIATE");
    while (version < newest)
        sql_script(db, scripts[version++]);
    sql_script(db, stamp);
    return sql_end_transaction(db);
}
