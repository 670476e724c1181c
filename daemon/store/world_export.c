#include "daemon/store/world_export.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "daemon/store/export_parts.h"
#include "daemon/store/retention.h"
#include "daemon/store/stored_revision.h"
#include "daemon/store/transactions.h"
#include "daemon/store/troubles.h"
#include "daemon/store/world_rows.h"

#include <stdio.h>

static const span magic = {"COPSEWLD", 8};
enum { EXPORT_VERSION = 1 };

bool store_export_world(struct store *store, const char *name, const char *const *navs, uint32_t nav_count, buffer *out,
                        error *err)
{
    size_t start = out->size;
    sql db;
    world_row row;
    store_read(store, &db);
    if (world_read_row(&db, name, &row)) {
        buffer_put(out, magic.bytes, magic.size);
        buffer_put_u32(out, EXPORT_VERSION);
        header_encode(&row.header, out);
        revision *trees = store_load_revision(store, row.header.revision, &db.failure);
        if (trees && parts_put_assets(trees, NULL, navs, nav_count, out, &db.failure))
            world_read_state(&db, name, &row, parts_state_writer(out));
        revision_release(trees);
    }
    if (!sql_close(&db, err))
        return false;
    buffer_put_u64(out, XXH3_64bits(out->bytes + start, out->size - start));
    return !out->failed || FAIL_MEMORY(err);
}

typedef struct world_import {
    struct store *store;
    const char *name;
    bool replace;
    world_row row;
    revision *trees;
    bool new_revision, pinned;
    revision_note note;
    reader state; /* At the first page. */
} world_import;

static bool open_export(span exported, reader *in, error *err)
{
    *in = reader_of(exported);
    if (!text_equal(reader_take(in, magic.size), magic))
        return FAIL(err, ERROR_DAMAGED, "this is not a world that `copse world export` wrote");
    uint32_t version = reader_u32(in);
    if (version > EXPORT_VERSION)
        return FAIL(err, ERROR_DAMAGED, "a newer Copse exported this world (version %u; this one reads up to %d)",
                    version, EXPORT_VERSION);
    uint64_t checksum = 0;
    if (in->rest.size >= sizeof checksum) {
        in->rest.size -= sizeof checksum;
        memcpy(&checksum, in->rest.bytes + in->rest.size, sizeof checksum);
    }
    return checksum == XXH3_64bits(exported.bytes, exported.size - sizeof checksum) ||
           FAIL(err, ERROR_DAMAGED, "the exported world fails its checksum: it was cut short or changed");
}

static void choose_revision(const revision *latest, world_import *job)
{
    ARRAY_EACH (item, job->trees->items) {
        const asset *ours = revision_asset(latest, item->held->kind, item->held->name);
        job->new_revision |= !asset_equal(ours, item->held);
        job->pinned |= !ours;
    }
    job->row.header.revision = latest->number;
}

static void write_import(sql *db, void *context)
{
    world_import *job = context;
    int64_t existing = world_id(db, job->name);
    if (existing && !job->replace)
        (void)SQL_FAIL(db, ERROR_CONFLICT, "there is a world \"%s\" already", job->name);
    world_delete(db, existing);
    if (job->new_revision) {
        draft_insert(job->store, db, job->trees, job->note);
        job->row.header.revision = job->trees->number;
        job->row.header.pin = job->pinned ? job->trees->number : 0;
    }
    parts_store_world(db, job->name, &job->row, job->state);
    retention_prune(job->store, db);
}

bool store_import_world(struct store *store, const char *name, span exported, bool replace, import_trial_fn *trial,
                        void *context, error *err)
{
    world_import job = {.store = store, .name = name, .replace = replace, .trees = draft_create(NULL)};
    if (!job.trees)
        return FAIL_MEMORY(err);
    world_loader loader;
    bool imported = open_export(exported, &job.state, err) &&
                    (header_decode(&job.state, &job.row.header) || parts_fail_malformed(err)) &&
                    parts_take_assets(store, &job.state, NULL, job.trees, err) &&
                    trial(context, &job.row.header, job.trees, &loader, err) &&
                    parts_load_state(job.state, loader, err);
    if (imported) {
        revision *latest = store_latest_revision(store);
        choose_revision(latest, &job);
        char summary[LIMIT_NAME_BYTES + 32];
        snprintf(summary, sizeof summary, "came with world %s", name);
        job.note = (revision_note){.client = "", .summary = summary, .imported = true};
        imported = (!job.new_revision || draft_send_to_origin(store, job.trees, &job.note, err)) &&
                   store_write(store, write_import, &job, err);
        revision_release(latest);
    }
    if (imported)
        store_withdraw_trouble(store, name, NULL);
    revision_release(job.trees);
    return imported;
}
