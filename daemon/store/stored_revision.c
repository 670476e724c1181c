#include "daemon/store/stored_revision.h"

#include "core/base/clock.h"
#include "daemon/store/audit.h"
#include "daemon/store/draft.h"
#include "daemon/store/retention.h"
#include "daemon/store/transactions.h"

#include <inttypes.h>

revision *store_latest_revision(struct store *store)
{
    pthread_mutex_lock(&store->lock);
    revision *latest = store->latest ? revision_retain(store->latest) : NULL;
    pthread_mutex_unlock(&store->lock);
    return latest;
}

static void explain_absence(const struct store *store, sql *db, uint64_t number)
{
    if (sql_integer(db, "SELECT max(number) >= ? FROM revisions", WITH(WHOLE(number))))
        (void)SQL_FAIL(db, ERROR_NOT_FOUND, "revision %" PRIu64 " is no longer stored: keep_revisions is %u", number,
                       store->settings->kept_revisions);
    else
        (void)SQL_FAIL(db, ERROR_NOT_FOUND, "there is no revision %" PRIu64, number);
}

#define SUM_OF_ASSETS "(SELECT sum_of_checksums(kind, name, file, hash) FROM assets WHERE revision = number)"

static bool read_revision(struct store *store, revision *loaded, error *err)
{
    bool stays = retention_hold(store, &loaded->hold, loaded->number);
    const revision_origin *origin = &store->origin;
    if (origin->fetch && !store_has_revision(store, loaded->number) &&
        !origin->fetch(origin->context, loaded->number, err))
        return false;
    sql db;
    store_read(store, &db);
    if (!stays || !sql_integer(&db, "SELECT 1 FROM revisions WHERE number = ?", WITH(WHOLE(loaded->number))))
        explain_absence(store, &db, loaded->number);
    if (sql_integer(&db, "SELECT asset_sum != " SUM_OF_ASSETS " FROM revisions WHERE number = ?",
                    WITH(WHOLE(loaded->number))))
        (void)SQL_FAIL(&db, ERROR_DAMAGED, "the list of revision %" PRIu64 "'s trees and meshes fails its checksum",
                       loaded->number);
    loaded->undo_to =
        (uint64_t)sql_integer(&db, "SELECT undo_to FROM revisions WHERE number = ?", WITH(WHOLE(loaded->number)));
    sqlite3_stmt *rows =
        sql_query(&db, "SELECT kind, name, file, hash FROM assets WHERE revision = ?", WITH(WHOLE(loaded->number)));
    while (sql_row(&db, rows)) {
        asset *next = asset_load(store, &db, rows);
        if (!next || !draft_put(loaded, next, (span){0}))
            (void)SQL_FAIL(&db, ERROR_MEMORY, "out of memory");
    }
    return sql_close(&db, err);
}

revision *store_load_revision(struct store *store, uint64_t number, error *err)
{
    revision *loaded = store_latest_revision(store);
    if (loaded && loaded->number == number)
        return loaded;
    revision_release(loaded);
    if (!(loaded = draft_create(NULL))) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    loaded->number = number;
    if (number == 0 || read_revision(store, loaded, err))
        return loaded;
    revision_release(loaded);
    return NULL;
}

/* Returns its number, or 0 if the note's is there already. */
static uint64_t revision_insert_row(sql *db, revision_note note, uint64_t undo_to)
{
    sql_run(db,
            "INSERT INTO revisions (number, imported, made_at, client, summary, undo_to) "
            "VALUES (nullif(?, 0), ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            WITH(WHOLE(note.number), WHOLE(note.imported), WHOLE(note.time ? note.time : clock_micros(CLOCK_REALTIME)),
                 TEXT(note.client), TEXT(note.summary), WHOLE(undo_to)));
    return sql_ok(db) && sqlite3_changes(db->handle) ? (uint64_t)sqlite3_last_insert_rowid(db->handle) : 0;
}

static void revision_insert_asset(sql *db, uint64_t number, const asset_row *row)
{
    /* Pushing a source again mends a damaged copy. */
    if (row->source.size)
        sql_run(db, "INSERT INTO contents VALUES (?1, ?2) ON CONFLICT DO UPDATE SET bytes = ?2 WHERE bytes != ?2",
                WITH(BLOB(row->hash), BLOB(row->source)));
    sql_run(db, "INSERT INTO assets VALUES (?, ?, ?, ?, ?)",
            WITH(WHOLE(number), TEXT(row->kind), TEXT(row->name), TEXT(row->file), BLOB(row->hash)));
}

static void revision_seal(sql *db, uint64_t number)
{
    sql_run(db, "UPDATE revisions SET asset_sum = " SUM_OF_ASSETS " WHERE number = ?", WITH(WHOLE(number)));
}

void draft_insert(struct store *store, sql *db, revision *draft, revision_note note)
{
    if (note.imported)
        draft->undo_to = (uint64_t)sql_integer(db, "SELECT max(number) FROM revisions WHERE NOT imported", NULL);
    /* One that the origin has numbered may have been copied from there meanwhile. */
    uint64_t inserted = revision_insert_row(db, note, draft->undo_to);
    draft->number = inserted ? inserted : note.number;
    retention_hold(store, &draft->hold, draft->number);
    ARRAY_EACH (item, draft->items) {
        const asset *held = item->held;
        asset_row row = {asset_kind_names[held->kind], held->name, held->file, asset_hash(held), item->source};
        if (inserted)
            revision_insert_asset(db, inserted, &row);
        item->source = (span){0};
    }
    revision_seal(db, inserted);
}

bool draft_send_to_origin(struct store *store, revision *draft, revision_note *note, error *err)
{
    const revision_origin *origin = &store->origin;
    if (origin->publish && !origin->publish(origin->context, draft, *note, err))
        return false;
    note->number = origin->publish ? draft->number : 0;
    return true;
}

/* Makes it the store's latest, unless a later one is. */
static void revision_offer_as_latest(struct store *store, revision *offered)
{
    pthread_mutex_lock(&store->lock);
    revision *before = store->latest->number < offered->number ? store->latest : NULL;
    if (before)
        store->latest = revision_retain(offered);
    pthread_mutex_unlock(&store->lock);
    revision_release(before);
}

typedef struct publication {
    struct store *store;
    revision *draft;
    const char *action;
    revision_note note;
    error detail; /* For its text, which is cut and mended to UTF-8. */
} publication;

static void write_publication(sql *db, void *context)
{
    publication *job = context;
    draft_insert(job->store, db, job->draft, job->note);
    retention_prune(job->store, db);
    error_set(&job->detail, ERROR_NONE, "revision %" PRIu64 ": %s", job->draft->number, job->note.summary);
    log_insert(job->store, db,
               &(log_entry){0, clock_micros(CLOCK_REALTIME), job->note.client, "", job->action, job->detail.text});
}

bool store_publish(struct store *store, revision *draft, const char *action, revision_note note, error *err)
{
    publication job = {.store = store, .draft = draft, .action = action, .note = note};
    if (!draft_send_to_origin(store, draft, &job.note, err))
        return false;
    if (!store_write(store, write_publication, &job, err)) {
        /* What the origin has stands, and is copied from there when the disk works again. */
        draft->number = job.note.number;
        return job.note.number;
    }
    log_info("%s by %s: %s", action, note.client, job.detail.text);
    if (!note.imported)
        revision_offer_as_latest(store, draft);
    return true;
}

bool store_each_revision(struct store *store, revision_visitor *visit, void *context, error *err)
{
    sql db;
    store_read(store, &db);
    sqlite3_stmt *rows =
        sql_query(&db, "SELECT number, made_at, client, summary, imported FROM revisions ORDER BY number", NULL);
    while (sql_row(&db, rows))
        visit(context, &(revision_note){(uint64_t)sqlite3_column_int64(rows, 0), sqlite3_column_int64(rows, 1),
                                        column_text(rows, 2), column_text(rows, 3), sqlite3_column_int(rows, 4), 0});
    return sql_close(&db, err);
}

/* ---- Revisions from an origin ---- */

void store_set_origin(struct store *store, revision_origin origin)
{
    store->origin = origin;
}

static bool has_row(struct store *store, const char *query, sql_value key)
{
    sql db;
    store_read(store, &db);
    bool is_found = sql_integer(&db, query, WITH(key));
    return sql_close(&db, NULL) && is_found;
}

bool store_has_revision(struct store *store, uint64_t number)
{
    return has_row(store, "SELECT 1 FROM revisions WHERE number = ?", WHOLE(number));
}

bool store_has_source(struct store *store, span hash)
{
    return has_row(store, "SELECT 1 FROM contents WHERE hash = ?", BLOB(hash));
}

typedef struct row_copy {
    struct store *store;
    revision_note note;
    uint64_t undo_to;
    const asset_row *rows;
    uint32_t count;
} row_copy;

static void write_copy(sql *db, void *context)
{
    const row_copy *job = context;
    if (!revision_insert_row(db, job->note, job->undo_to))
        return;
    for (const asset_row *row = job->rows; row < job->rows + job->count; row++)
        revision_insert_asset(db, job->note.number, row);
    revision_seal(db, job->note.number);
    retention_prune(job->store, db);
}

bool store_copy_revision(struct store *store, revision_note note, uint64_t undo_to, const asset_row *rows,
                         uint32_t count, error *err)
{
    return store_write(store, write_copy, &(row_copy){store, note, undo_to, rows, count}, err);
}

bool store_make_latest(struct store *store, uint64_t number, error *err)
{
    revision *loaded = store_load_revision(store, number, err);
    if (loaded)
        revision_offer_as_latest(store, loaded);
    revision_release(loaded);
    return loaded != NULL;
}
