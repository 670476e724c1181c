/* A world as one file: a magic, a version, the header, tagged parts (assets, pages, cooldowns), and a checksum. */
#include "core/base/text.h"
#include "core/tree/tree_set_check.h"
#include "daemon/store/retention.h"
#include "daemon/store/store_internal.h"
#include "daemon/store/world_rows.h"

#include <limits.h>
#include <stdio.h>

static const span magic = {"COPSEWLD", 8};
enum { EXPORT_VERSION = 1 };
enum { PART_ASSET = 'A', PART_PAGE = 'P', PART_COOLDOWN = 'C', PART_SHARED_COOLDOWN = 'S' };

static bool export_page(void *out, int64_t key, span bytes, error *err)
{
    buffer_put_u8(out, PART_PAGE);
    buffer_put_signed(out, key);
    buffer_put_span(out, bytes);
    return !((buffer *)out)->failed || FAIL_MEMORY(err);
}

static bool export_cooldown(void *out, const sim_cooldown *cooldown, error *err)
{
    buffer_put_u8(out, cooldown->scope == SCOPE_ACTOR ? PART_COOLDOWN : PART_SHARED_COOLDOWN);
    buffer_put_varint(out, cooldown->actor_id);
    buffer_put_span(out, span_of(cooldown->actor_name));
    buffer_put_span(out, span_of(cooldown->tag));
    buffer_put_signed(out, cooldown->end);
    return !((buffer *)out)->failed || FAIL_MEMORY(err);
}

static bool export_asset(const asset *held, buffer *out, error *err)
{
    buffer_put_u8(out, PART_ASSET);
    buffer_put_u8(out, (uint8_t)held->kind);
    buffer_put_span(out, span_of(held->name));
    buffer_put_span(out, span_of(held->file));
    buffer_put_varint(out, held->size);
    return asset_read_source(held, out, err);
}

static bool export_assets(struct store *store, uint64_t number, const char *const *navs, uint32_t nav_count,
                          buffer *out, error *err)
{
    revision *loaded = store_load_revision(store, number, err);
    bool exported = loaded;
    for (uint32_t i = 0; exported && i < loaded->items.count; i++) {
        const asset *held = loaded->items.items[i].held;
        bool wanted = held->kind == ASSET_TREE;
        for (uint32_t nav = 0; nav < nav_count; nav++)
            wanted |= strcmp(navs[nav], held->name) == 0;
        exported = !wanted || export_asset(held, out, err);
    }
    revision_release(loaded);
    return exported;
}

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
        if (export_assets(store, row.header.revision, navs, nav_count, out, &db.failure))
            world_read_state(&db, name, &row, (world_loader){out, export_page, export_cooldown});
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
    reader state; /* At the first page. */
    sql *db;
} world_import;

static bool fail_malformed(error *err)
{
    return FAIL(err, ERROR_DAMAGED, "the exported world is malformed");
}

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

static bool take_part(reader *in, char part)
{
    return !in->failed && in->rest.size && in->rest.bytes[0] == part && reader_u8(in);
}

static void take_text(reader *in, char *text, size_t size)
{
    span taken = reader_span(in);
    in->failed |= taken.size >= size || text_valid_length(taken.bytes, taken.size) != taken.size;
    snprintf(text, size, "%.*s", in->failed ? 0 : (int)taken.size, taken.size ? taken.bytes : "");
}

static bool import_assets(struct store *store, reader *in, revision *draft, error *err)
{
    report found = {0};
    bool whole = true;
    while (whole && take_part(in, PART_ASSET)) {
        char name[LIMIT_NAME_BYTES + 1], file[PATH_MAX];
        asset_kind kind = reader_u8(in);
        take_text(in, name, sizeof name);
        take_text(in, file, sizeof file);
        span source = reader_span(in);
        whole = !in->failed && kind <= ASSET_NAV && text_check_name(span_of(name), "", NULL);
        asset *parsed = whole ? asset_parse_stored(store, kind, name, file, source, &found) : NULL;
        whole = parsed && draft_put(draft, parsed, source);
        found.lacked_memory |= parsed && !whole;
    }
    whole = whole && tree_set_check(revision_trees(draft), &found);
    if (!whole && found.lacked_memory)
        error_set(err, ERROR_MEMORY, "out of memory");
    else if (!whole && found.findings.count)
        error_set(err, ERROR_DAMAGED, "the exported world's %s does not load: %s", found.findings.items[0].file,
                  found.findings.items[0].text);
    else if (!whole)
        fail_malformed(err);
    report_free(&found);
    return whole;
}

static bool replay_state(reader in, world_loader loader, error *err)
{
    for (int64_t last_key = INT64_MIN; take_part(&in, PART_PAGE);) {
        int64_t key = reader_signed(&in);
        span bytes = reader_span(&in);
        in.failed |= key <= last_key;
        last_key = key;
        if (!in.failed && !loader.page(loader.context, key, bytes, err))
            return false;
    }
    for (bool is_shared; (is_shared = take_part(&in, PART_SHARED_COOLDOWN)) || take_part(&in, PART_COOLDOWN);) {
        char name[LIMIT_NAME_BYTES + 1], tag[LIMIT_NAME_BYTES + 1];
        uint64_t id = reader_varint(&in);
        take_text(&in, name, sizeof name);
        take_text(&in, tag, sizeof tag);
        sim_cooldown cooldown = {id, name, tag, reader_signed(&in),
                                 is_shared ? scope_of_group_name(name) : SCOPE_ACTOR};
        if (!in.failed && !loader.cooldown(loader.context, &cooldown, err))
            return false;
    }
    return (!in.failed && !in.rest.size) || fail_malformed(err);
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

static bool insert_page(void *context, int64_t key, span bytes, error *err)
{
    (void)err;
    world_import *job = context;
    uint64_t checksum = page_checksum(key, bytes);
    job->row.page_sum += checksum;
    job->row.header.page_bytes += bytes.size;
    world_put_page(job->db, job->row.id, key, checksum, bytes);
    return sql_ok(job->db);
}

static bool insert_cooldown(void *context, const sim_cooldown *cooldown, error *err)
{
    (void)err;
    const world_import *job = context;
    world_put_cooldown(job->db, job->row.id, cooldown);
    return sql_ok(job->db);
}

static void write_import(sql *db, void *context)
{
    world_import *job = context;
    int64_t existing = world_id(db, job->name);
    if (existing && !job->replace)
        (void)SQL_FAIL(db, ERROR_CONFLICT, "there is a world \"%s\" already", job->name);
    world_delete(db, existing);
    if (job->new_revision) {
        char summary[LIMIT_NAME_BYTES + 32];
        snprintf(summary, sizeof summary, "came with world %s", job->name);
        draft_insert(job->store, db, job->trees, (revision_note){.client = "", .summary = summary, .imported = true});
        job->row.header.revision = job->trees->number;
        job->row.header.pin = job->pinned ? job->trees->number : 0;
    }
    job->db = db;
    job->row.id = world_claim(db, job->name);
    replay_state(job->state, (world_loader){job, insert_page, insert_cooldown}, &db->failure);
    job->row.cooldown_sum = world_sum_cooldowns(db, job->row.id);
    world_put_row(db, &job->row);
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
                    (header_decode(&job.state, &job.row.header) || fail_malformed(err)) &&
                    import_assets(store, &job.state, job.trees, err) &&
                    trial(context, &job.row.header, job.trees, &loader, err) && replay_state(job.state, loader, err);
    if (imported) {
        revision *latest = store_latest_revision(store);
        choose_revision(latest, &job);
        imported = store_write(store, write_import, &job, err);
        revision_release(latest);
    }
    if (imported)
        store_withdraw_trouble(store, name, NULL);
    revision_release(job.trees);
    return imported;
}
