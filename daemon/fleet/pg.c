#include "daemon/fleet/pg.h"

#include <endian.h>
#include <limits.h>
#include <linux/sockios.h>
#include <poll.h>
#include <sys/ioctl.h>

enum { MOST_VALUES = 16, MOST_SILENT_MILLIS = 8000, LOOK_AGAIN_MILLIS = 200, BINARY = 1 };

static const char SESSION_SETTINGS[] =
    /* A host that freezes in a transaction must not hold its locks for long, nor others queue up behind it. */
    "SET idle_in_transaction_session_timeout = '30s'; SET lock_timeout = '5s'; "
    /* The connections of a machine that has vanished would otherwise use up the server's for two hours. */
    "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3; "
    /* A sync promises that the commit is on the disk. */
    "SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'; "
    "SET default_transaction_isolation = 'read committed'";

/* A password with an unescaped @ or / is read as part of the host or the port, which libpq quotes in its messages. */
static bool could_hold_a_password(const PQconninfoOption *option)
{
    if (!option->val || !*option->val)
        return false;
    if (strcmp(option->keyword, "port") == 0)
        return option->val[strspn(option->val, "0123456789,")];
    return (strcmp(option->keyword, "host") == 0 || strcmp(option->keyword, "dbname") == 0) &&
           strchr(option->val + 1, '@');
}

bool pg_check_uri(const char *uri, error *err)
{
    bool is_uri = strstr(uri, "postgresql://") == uri || strstr(uri, "postgres://") == uri;
    PQconninfoOption *options = is_uri ? PQconninfoParse(uri, NULL) : NULL;
    bool is_sound = options;
    for (const PQconninfoOption *each = options; is_sound && each->keyword; each++)
        is_sound = !could_hold_a_password(each);
    PQconninfoFree(options);
    return is_sound || FAIL(err, ERROR_INVALID,
                            "fleet: this is not a URI like postgresql://USER@HOST:PORT/DATABASE?NAME=VALUE with "
                            "parameters that libpq knows; write @, / and %% in a password as %%40, %%2F and %%25");
}

void pg_close(pg *db)
{
    PQclear(pg_keep_rows(db));
    PQfinish(db->handle);
    db->handle = NULL;
}

static void fail_with(pg *db, const char *message)
{
    (void)PG_FAIL(db, ERROR_STORAGE, "the fleet's database: %.*s", (int)strcspn(message, "\n"), message);
}

static bool break_off(pg *db, const char *message)
{
    fail_with(db, message);
    pg_close(db);
    return false;
}

static bool predates_an_outage(const pg *db)
{
    return db->outages && *db->outages != db->outages_at_opening;
}

/* On a slow link the kernel may need long to send what it has been given. That is not silence. */
static bool await_socket(pg *db, short events)
{
    struct pollfd watched = {.fd = PQsocket(db->handle), .events = events};
    int patience = db->most_silent_millis ? db->most_silent_millis : MOST_SILENT_MILLIS;
    for (int silent = 0, queued = 0; poll(&watched, 1, LOOK_AGAIN_MILLIS) <= 0;) {
        int before = queued;
        silent = ioctl(watched.fd, SIOCOUTQ, &queued) == 0 && queued < before ? 0 : silent + LOOK_AGAIN_MILLIS;
        if (silent >= patience || (silent && predates_an_outage(db)))
            return break_off(db, "it does not answer");
    }
    return PQconsumeInput(db->handle) || break_off(db, PQerrorMessage(db->handle));
}

static void collect_results(pg *db, bool is_sent)
{
    int unsent = is_sent ? PQflush(db->handle) : -1;
    while (unsent > 0 && await_socket(db, POLLIN | POLLOUT))
        unsent = PQflush(db->handle);
    if (unsent < 0)
        break_off(db, PQerrorMessage(db->handle));
    while (db->handle) {
        if (PQisBusy(db->handle)) {
            await_socket(db, POLLIN);
            continue;
        }
        PGresult *result = PQgetResult(db->handle);
        if (!result && PQstatus(db->handle) != CONNECTION_OK)
            break_off(db, PQerrorMessage(db->handle));
        if (!result)
            return;
        if (PQresultStatus(result) != PGRES_COMMAND_OK && PQresultStatus(result) != PGRES_TUPLES_OK)
            fail_with(db, PQresultErrorMessage(result));
        PQclear(db->rows);
        db->rows = result;
    }
}

/* libpq would print them to standard error. */
static void ignore_notice(void *context, const char *message)
{
    (void)context, (void)message;
}

static void open_connection(pg *db)
{
    /* The URI overrides what stands before it. */
    static const char *const keywords[] = {"connect_timeout", "dbname",           "target_session_attrs",
                                           "client_encoding", "application_name", NULL};
    db->outages_at_opening = db->outages ? *db->outages : 0;
    db->handle =
        PQconnectdbParams(keywords, (const char *[]){"3", db->uri, "read-write", "UTF8", db->application, NULL}, true);
    if (PQstatus(db->handle) != CONNECTION_OK || PQsetnonblocking(db->handle, true) != 0) {
        break_off(db, db->handle ? PQerrorMessage(db->handle) : "out of memory");
        return;
    }
    PQsetNoticeProcessor(db->handle, ignore_notice, NULL);
    collect_results(db, PQsendQuery(db->handle, SESSION_SETTINGS));
}

/* Between two pieces of work, the server speaks only to say that it is closing the connection. */
static bool has_gone_stale(const pg *db)
{
    return PQtransactionStatus(db->handle) == PQTRANS_IDLE &&
           (predates_an_outage(db) || poll(&(struct pollfd){PQsocket(db->handle), POLLIN, 0}, 1, 0) > 0);
}

static bool prepare(pg *db)
{
    PQclear(pg_keep_rows(db));
    if (pg_ok(db) && db->handle && has_gone_stale(db))
        pg_close(db);
    if (pg_ok(db) && !db->handle)
        open_connection(db);
    return pg_ok(db);
}

int pg_run(pg *db, const char *statement, const pg_value *values)
{
    Oid types[MOST_VALUES];
    uint64_t integers[MOST_VALUES];
    const char *bytes[MOST_VALUES];
    int sizes[MOST_VALUES], formats[MOST_VALUES], count = 0;
    for (; values && values[count].type; count++) {
        const pg_value *value = &values[count];
        integers[count] = htobe64((uint64_t)value->integer);
        span given = value->type == PG_BIGINT ? (span){(const char *)&integers[count], sizeof *integers} : value->bytes;
        if (given.size > INT_MAX)
            (void)PG_FAIL(db, ERROR_LIMIT, "a value of %zu bytes is too large for PostgreSQL", given.size);
        types[count] = (Oid)value->type;
        bytes[count] = given.size ? given.bytes : "";
        sizes[count] = (int)given.size;
        formats[count] = BINARY;
    }
    if (prepare(db))
        collect_results(db, PQsendQueryParams(db->handle, statement, count, types, bytes, sizes, formats, BINARY));
    return pg_ok(db) ? PQntuples(db->rows) : 0;
}

int64_t pg_run_for_integer(pg *db, const char *statement, const pg_value *values)
{
    return pg_run(db, statement, values) ? pg_integer(db->rows, 0, 0) : 0;
}

void pg_script(pg *db, const char *script)
{
    if (prepare(db))
        collect_results(db, PQsendQuery(db->handle, script));
}

PGresult *pg_keep_rows(pg *db)
{
    PGresult *rows = db->rows;
    db->rows = NULL;
    return rows;
}

bool pg_finish(pg *db, error *err)
{
    if (db->handle && PQtransactionStatus(db->handle) != PQTRANS_IDLE)
        collect_results(db, PQsendQuery(db->handle, pg_ok(db) ? "COMMIT" : "ROLLBACK"));
    PQclear(pg_keep_rows(db));
    bool went_well = pg_ok(db) || FAIL(err, db->failure.code, "%s", db->failure.text);
    db->failure.code = ERROR_NONE;
    return went_well;
}

int64_t pg_integer(const PGresult *rows, int row, int column)
{
    span bytes = pg_bytes(rows, row, column);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size; i++)
        value = value << CHAR_BIT | (uint8_t)bytes.bytes[i];
    return (int64_t)value;
}

span pg_bytes(const PGresult *rows, int row, int column)
{
    return (span){PQgetvalue(rows, row, column), (size_t)PQgetlength(rows, row, column)};
}

const char *pg_text(const PGresult *rows, int row, int column)
{
    return PQgetvalue(rows, row, column);
}
