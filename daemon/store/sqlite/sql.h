/* A connection that remembers its first failure. After one, statements do nothing: SQLite may have rolled the
 * transaction back, and would then commit the rest one by one. */
#ifndef DAEMON_STORE_SQLITE_SQL_H
#define DAEMON_STORE_SQLITE_SQL_H

#include "core/base/array.h"
#include "core/base/buffer.h"

#include <sqlite3.h>

typedef struct sql_statement {
    const char *text;
    sqlite3_stmt *prepared;
} sql_statement;

typedef struct sql {
    sqlite3 *handle;
    error failure;
    ARRAY(sql_statement) statements;
} sql;

/* Texts and blobs are borrowed until the statement has been stepped to its end. */
typedef struct sql_value {
    int type; /* 0 ends a list. */
    int64_t integer;
    span bytes;
} sql_value;

#define WHOLE(value) ((sql_value){.type = SQLITE_INTEGER, .integer = (int64_t)(value)})
#define TEXT(value) ((sql_value){.type = SQLITE_TEXT, .bytes = span_of(value)})
#define BLOB(value) ((sql_value){.type = SQLITE_BLOB, .bytes = (value)})
#define WITH(...) ((const sql_value[]){__VA_ARGS__, {0}})

static inline bool sql_ok(const sql *db)
{
    return db->failure.code == ERROR_NONE;
}

/* Records a failure of the caller's own, unless there is one already. It is false. */
#define SQL_FAIL(db, ...) FAIL(sql_ok(db) ? &(db)->failure : NULL, __VA_ARGS__)

/* Records the failure that a result code of SQLite stands for, if any. Returns sql_ok. */
bool sql_check(sql *db, int status);

/* Close it even after a failure. */
bool sql_open(sql *db, const char *path, int flags);
/* Returns whether all went well, and otherwise the first failure. */
bool sql_close(sql *db, error *err);

/* `text` is a literal: statements are cached by its address. `values` may be NULL. */
sqlite3_stmt *sql_query(sql *db, const char *text, const sql_value *values);
/* False after the last row, and after a failure. */
bool sql_row(sql *db, sqlite3_stmt *query);
bool sql_run(sql *db, const char *text, const sql_value *values);
/* The first column of the first row, or 0. */
int64_t sql_integer(sql *db, const char *text, const sql_value *values);
bool sql_script(sql *db, const char *script);

/* Commits, or after a failure rolls back. The failure stays until the caller clears it. */
bool sql_end_transaction(sql *db);
/* Copies the whole database over the file at `path`, as one file without a write-ahead log. */
bool sql_copy_to(sql *db, const char *path);

/* Never NULL. They last until the next row. */
const char *column_text(sqlite3_stmt *query, int column);
span column_blob(sqlite3_stmt *query, int column);

#endif
