#include "daemon/store/revision_origin.h"

#include "daemon/store/retention.h"
#include "daemon/store/store_internal.h"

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

static void write_clearing(sql *db, void *context)
{
    (void)context;
    sql_script(db, "DELETE FROM pages; DELETE FROM cooldowns; DELETE FROM shared_cooldowns; DELETE FROM worlds; "
                   "DELETE FROM assets; DELETE FROM revisions; DELETE FROM contents");
}

bool store_clear(struct store *store, error *err)
{
    return store_write(store, write_clearing, NULL, err);
}
