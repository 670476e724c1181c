/* A connection to PostgreSQL that remembers its first failure, after which statements do nothing. It connects when it
 * is first used, and again after it has broken. No call waits long for a server that is silent. */
#ifndef DAEMON_FLEET_PG_H
#define DAEMON_FLEET_PG_H

#include "core/base/buffer.h"

#include <postgresql/libpq-fe.h>
#include <stdatomic.h>

typedef struct pg {
    const char *uri, *application; /* Set these. They are borrowed. */
    int most_silent_millis;        /* Optional. How long it waits for a server that neither takes nor gives bytes. */
    /* Optional. Counts the times that another connection has lost the server. One that was opened before the latest is
     * probably dead too, so it is neither waited for nor used again. */
    const atomic_uint *outages;
    unsigned outages_at_opening;
    PGconn *handle;
    PGresult *rows; /* Of the last statement. */
    error failure;
} pg;

typedef struct pg_value {
    enum { PG_END = 0, PG_BYTEA = 17, PG_BIGINT = 20, PG_TEXT = 25 } type; /* PostgreSQL's own numbers. */
    int64_t integer;
    span bytes;
} pg_value;

#define BIGINT(value) ((pg_value){.type = PG_BIGINT, .integer = (int64_t)(value)})
#define STRING(value) ((pg_value){.type = PG_TEXT, .bytes = span_of(value)})
#define BYTEA(value) ((pg_value){.type = PG_BYTEA, .bytes = (value)})
#define GIVEN(...) ((const pg_value[]){__VA_ARGS__, {0}})

static inline bool pg_ok(const pg *db)
{
    return db->failure.code == ERROR_NONE;
}

/* Records a failure of the caller's own, unless there is one already. It is false. */
#define PG_FAIL(db, ...) FAIL(pg_ok(db) ? &(db)->failure : NULL, __VA_ARGS__)

/* The message never quotes the URI, which may hold a password. */
bool pg_check_uri(const char *uri, error *err);
void pg_close(pg *db);

/* Returns how many rows it gave. `values` may be NULL. */
int pg_run(pg *db, const char *statement, const pg_value *values);
/* The first column of the first row, or 0. */
int64_t pg_run_for_integer(pg *db, const char *statement, const pg_value *values);
void pg_script(pg *db, const char *script);
/* Takes the last statement's rows, for PQclear. Otherwise they last until the next statement. */
PGresult *pg_keep_rows(pg *db);
/* Ends a piece of work: commits an open transaction, or after a failure rolls it back. Returns whether all went well,
 * and forgets the failure. A commit that fails may have happened all the same. */
bool pg_finish(pg *db, error *err);

/* A bigint or a boolean. NULL gives 0. */
int64_t pg_integer(const PGresult *rows, int row, int column);
span pg_bytes(const PGresult *rows, int row, int column);
/* NULL gives "". */
const char *pg_text(const PGresult *rows, int row, int column);

#endif
