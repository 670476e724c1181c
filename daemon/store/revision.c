#include "core/base/clock.h"
#include "daemon/store/retention.h"
#include "daemon/store/store_internal.h"

#include <inttypes.h>

revision *revision_retain(revision *held)
{
    atomic_fetch_add(&held->references, 1);
    return held;
}

void revision_release(revision *held)
{
    if (!held || atomic_fetch_sub(&held->references, 1) > 1)
        return;
    retention_let_go(held);
    ARRAY_EACH (item, held->items)
        asset_release(item->held);
    ARRAY_FREE(held->items);
    ARRAY_FREE(held->trees);
    free(held);
}

uint64_t revision_number(const revision *held)
{
    return held->number;
}

tree_set revision_trees(const revision *held)
{
    return (tree_set){held->trees.items, held->trees.count};
}

/* Whether it is there; `*position` is where it is or belongs. */
static bool locate(const revision *held, asset_kind kind, const char *name, uint32_t *position)
{
    uint32_t low = 0, high = held->items.count;
    while (low < high) {
        *position = low + (high - low) / 2;
        const asset *middle = held->items.items[*position].held;
        int order = middle->kind == kind ? strcmp(middle->name, name) : (int)middle->kind - (int)kind;
        if (order == 0)
            return true;
        if (order < 0)
            low = *position + 1;
        else
            high = *position;
    }
    *position = low;
    return false;
}

const revision_item *revision_find(const revision *held, asset_kind kind, const char *name)
{
    uint32_t position;
    return locate(held, kind, name, &position) ? &held->items.items[position] : NULL;
}

const asset *revision_asset(const revision *held, asset_kind kind, const char *name)
{
    const revision_item *item = revision_find(held, kind, name);
    return item ? item->held : NULL;
}

const nav_mesh *revision_find_nav(const revision *held, const char *name)
{
    const asset *found = revision_asset(held, ASSET_NAV, name);
    return found ? found->mesh : NULL;
}

revision *draft_create(const revision *base)
{
    revision *draft = calloc(1, sizeof *draft);
    if (!draft)
        return NULL;
    atomic_init(&draft->references, 1);
    draft->undo_to = base ? base->number : 0;
    for (uint32_t i = 0; base && i < base->items.count; i++) {
        if (!draft_put(draft, asset_retain(base->items.items[i].held), (span){0})) {
            revision_release(draft);
            return NULL;
        }
    }
    return draft;
}

static void list_trees_from(revision *draft, uint32_t position)
{
    for (; position < draft->trees.count; position++)
        draft->trees.items[position] = draft->items.items[position].held->tree;
}

bool draft_put(revision *draft, asset *added, span source)
{
    if (!ARRAY_RESERVE(draft->items, draft->items.count + 1) || !ARRAY_RESERVE(draft->trees, draft->trees.count + 1)) {
        asset_release(added);
        return false;
    }
    uint32_t position;
    draft_remove(draft, added->kind, added->name);
    locate(draft, added->kind, added->name, &position);
    revision_item *place = draft->items.items + position;
    memmove(place + 1, place, (draft->items.count++ - position) * sizeof *place);
    *place = (revision_item){added, source};
    draft->trees.count += added->kind == ASSET_TREE;
    list_trees_from(draft, position);
    return true;
}

bool draft_remove(revision *draft, asset_kind kind, const char *name)
{
    uint32_t position;
    if (!locate(draft, kind, name, &position))
        return false;
    revision_item *place = draft->items.items + position;
    asset_release(place->held);
    memmove(place, place + 1, (--draft->items.count - position) * sizeof *place);
    draft->trees.count -= kind == ASSET_TREE;
    list_trees_from(draft, position);
    return true;
}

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
    bool stays = retention_hold(store, loaded);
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

uint64_t revision_insert_row(sql *db, revision_note note, uint64_t undo_to)
{
    sql_run(db,
            "INSERT INTO revisions (number, imported, made_at, client, summary, undo_to) "
            "VALUES (nullif(?, 0), ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            WITH(WHOLE(note.number), WHOLE(note.imported), WHOLE(note.time ? note.time : clock_micros(CLOCK_REALTIME)),
                 TEXT(note.client), TEXT(note.summary), WHOLE(undo_to)));
    return sql_ok(db) && sqlite3_changes(db->handle) ? (uint64_t)sqlite3_last_insert_rowid(db->handle) : 0;
}

void revision_insert_asset(sql *db, uint64_t number, const asset_row *row)
{
    /* Pushing a source again mends a damaged copy. */
    if (row->source.size)
        sql_run(db, "INSERT INTO contents VALUES (?1, ?2) ON CONFLICT DO UPDATE SET bytes = ?2 WHERE bytes != ?2",
                WITH(BLOB(row->hash), BLOB(row->source)));
    sql_run(db, "INSERT INTO assets VALUES (?, ?, ?, ?, ?)",
            WITH(WHOLE(number), TEXT(row->kind), TEXT(row->name), TEXT(row->file), BLOB(row->hash)));
}

void revision_seal(sql *db, uint64_t number)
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
    retention_hold(store, draft);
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

void revision_offer_as_latest(struct store *store, revision *offered)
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
