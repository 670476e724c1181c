#include "daemon/store/sqlite/sql.h"

#include "daemon/store/sqlite/giving_way.h"

enum { BUSY_TIMEOUT_MS = 5000 };

bool sql_check(sql *db, int status)
{
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return sql_ok(db);
    if (status == SQLITE_NOMEM)
        return SQL_FAIL(db, ERROR_MEMORY, "out of memory");
    const char *cause = sqlite3_errcode(db->handle) == status ? sqlite3_errmsg(db->handle) : sqlite3_errstr(status);
    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB)
        return SQL_FAIL(db, ERROR_DAMAGED, "the store cannot be read: %s", cause);
    return SQL_FAIL(db, ERROR_STORAGE, "the store has failed: %s", cause);
}

bool sql_open(sql *db, const char *path, int flags)
{
    *db = (sql){0};
    giving_way_install();
    return sql_check(db, sqlite3_open_v2(path, &db->handle, flags | SQLITE_OPEN_NOMUTEX, NULL)) &&
           sql_check(db, sqlite3_busy_timeout(db->handle, BUSY_TIMEOUT_MS));
}

bool sql_close(sql *db, error *err)
{
    ARRAY_EACH (each, db->statements)
        sqlite3_finalize(each->prepared);
    ARRAY_FREE(db->statements);
    sqlite3_close(db->handle);
    db->handle = NULL;
    return sql_ok(db) || FAIL(err, db->failure.code, "%s", db->failure.text);
}

static sqlite3_stmt *prepare(sql *db, const char *text)
{
    ARRAY_EACH (each, db->statements) {
        if (each->text == text) {
            sqlite3_reset(each->prepared);
            return each->prepared;
        }
    }
    sqlite3_stmt *prepared = NULL;
    if (!sql_check(db, sqlite3_prepare_v2(db->handle, text, -1, &prepared, NULL)))
        return NULL;
    if (ARRAY_PUSH(db->statements, (sql_statement){text, prepared}))
        return prepared;
    sqlite3_finalize(prepared);
    sql_check(db, SQLITE_NOMEM);
    return NULL;
}

static int bind_value(sqlite3_stmt *query, int position, const sql_value *value)
{
    const char *bytes = value->bytes.bytes ? value->bytes.bytes : "";
    if (value->type == SQLITE_INTEGER)
        return sqlite3_bind_int64(query, position, value->integer);
    if (value->type == SQLITE_TEXT)
        return sqlite3_bind_text64(query, position, bytes, value->bytes.size, SQLITE_STATIC, SQLITE_UTF8);
    return sqlite3_bind_blob64(query, position, bytes, value->bytes.size, SQLITE_STATIC);
}

sqlite3_stmt *sql_query(sql *db, const char *text, const sql_value *values)
{
    sqlite3_stmt *query = sql_ok(db) ? prepare(db, text) : NULL;
    for (int i = 0; query && values && values[i].type; i++)
        sql_check(db, bind_value(query, i + 1, &values[i]));
    return query;
}

bool sql_row(sql *db, sqlite3_stmt *query)
{
    if (!sql_ok(db))
        return false;
    int status = sqlite3_step(query);
    return sql_check(db, status) && status == SQLITE_ROW;
}

int64_t sql_integer(sql *db, const char *text, const sql_value *values)
{
    sqlite3_stmt *query = sql_query(db, text, values);
    int64_t value = sql_row(db, query) ? sqlite3_column_int64(query, 0) : 0;
    sql_check(db, sqlite3_reset(query));
    return value;
}

bool sql_run(sql *db, const char *text, const sql_value *values)
{
    sql_integer(db, text, values);
    return sql_ok(db);
}

bool sql_script(sql *db, const char *script)
{
    return sql_ok(db) && sql_check(db, sqlite3_exec(db->handle, script, NULL, NULL, NULL));
}

bool sql_end_transaction(sql *db)
{
    ARRAY_EACH (each, db->statements)
        sqlite3_reset(each->prepared);
    if (sql_script(db, "COMMIT"))
        return true;
    if (db->handle && !sqlite3_get_autocommit(db->handle))
        sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

bool sql_copy_to(sql *db, const char *path)
{
    sql copy = {0};
    if (sql_ok(db) && sql_open(&copy, path, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE)) {
        /* One step is one read transaction, which other connections' writes cannot restart. */
        sqlite3_backup *backup = sqlite3_backup_init(copy.handle, "main", db->handle, "main");
        sql_check(&copy, backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(copy.handle));
        sql_check(&copy, sqlite3_backup_finish(backup));
        /* The copy has inherited WAL mode, in which even a read-only look leaves side files behind. */
        sql_script(&copy, "PRAGMA journal_mode = DELETE");
    }
    return sql_close(&copy, &db->failure) && sql_ok(db);
}

const char *column_text(sqlite3_stmt *query, int column)
{
    const char *text = (const char *)sqlite3_column_text(query, column);
    return text ? text : "";
}

span column_blob(sqlite3_stmt *query, int column)
{
    const char *bytes = sqlite3_column_blob(query, column);
    return bytes ? (span){bytes, (size_t)sqlite3_column_bytes(query, column)} : span_of("");
}
