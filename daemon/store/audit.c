#include "daemon/store/audit.h"

#include "core/base/clock.h"
#include "core/base/limits.h"
#include "daemon/store/transactions.h"

#include <stdarg.h>
#include <stdio.h>

typedef struct queued_entry {
    write_job job;
    const struct store *store;
    int64_t time;
    char client[LIMIT_NAME_BYTES + 1], world[LIMIT_NAME_BYTES + 1], action[64];
    error detail; /* For its text, which is cut and mended to UTF-8. */
} queued_entry;

void log_insert(const struct store *store, sql *db, const log_entry *entry)
{
    sql_run(
        db, "INSERT INTO log (made_at, client, world, action, detail) VALUES (?, ?, ?, ?, ?)",
        WITH(WHOLE(entry->time), TEXT(entry->client), TEXT(entry->world), TEXT(entry->action), TEXT(entry->detail)));
    sql_run(db, "DELETE FROM log WHERE number <= ?",
            WITH(WHOLE(sqlite3_last_insert_rowid(db->handle) - store->settings->most_log_entries)));
}

static void write_entry(sql *db, void *context)
{
    const queued_entry *queued = context;
    log_insert(queued->store, db,
               &(log_entry){0, queued->time, queued->client, queued->world, queued->action, queued->detail.text});
}

static void free_entry(void *context, const error *failure)
{
    (void)failure;
    free(context);
}

void store_log(struct store *store, const char *client, const char *world, const char *action, const char *format, ...)
{
    queued_entry *queued = malloc(sizeof *queued);
    if (!queued)
        return;
    *queued = (queued_entry){.job = {.write = write_entry, .done = free_entry, .context = queued, .casual = true},
                             .store = store,
                             .time = clock_micros(CLOCK_REALTIME)};
    snprintf(queued->client, sizeof queued->client, "%s", client ? client : "");
    snprintf(queued->world, sizeof queued->world, "%s", world ? world : "");
    snprintf(queued->action, sizeof queued->action, "%s", action);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(queued->detail.text, sizeof queued->detail.text, format, arguments);
    va_end(arguments);
    error_set(&queued->detail, ERROR_NONE, "%s", queued->detail.text);
    log_info("%s by %s%s%s: %s", action, queued->client, world ? " in " : "", queued->world, queued->detail.text);
    store_enqueue(store, &queued->job);
}

bool store_each_log_entry(struct store *store, const char *world, int64_t after, int64_t most, log_visitor *visit,
                          void *context, error *err)
{
    sql db;
    store_read(store, &db);
    sqlite3_stmt *rows = sql_query(&db,
                                   "SELECT * FROM (SELECT number, made_at, client, world, action, detail FROM log "
                                   "WHERE number > ?1 AND ?2 IN ('', world) ORDER BY number DESC LIMIT ?3) ORDER BY 1",
                                   WITH(WHOLE(after), TEXT(world ? world : ""), WHOLE(most)));
    while (sql_row(&db, rows))
        visit(context, &(log_entry){sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1), column_text(rows, 2),
                                    column_text(rows, 3), column_text(rows, 4), column_text(rows, 5)});
    return sql_close(&db, err);
}
