#include "daemon/store/export_parts.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/tree/tree_set_check.h"

#include <limits.h>
#include <stdio.h>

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

static bool export_asset(const asset *held, bool with_source, buffer *out, error *err)
{
    buffer_put_u8(out, PART_ASSET);
    buffer_put_u8(out, (uint8_t)held->kind);
    buffer_put_span(out, span_of(held->name));
    buffer_put_span(out, span_of(held->file));
    buffer_put_varint(out, with_source ? held->size : 0);
    return !with_source || asset_read_source(held, out, err);
}

world_loader parts_state_writer(buffer *out)
{
    return (world_loader){out, export_page, export_cooldown};
}

bool parts_put_assets(const revision *from, const revision *earlier, const char *const *navs, uint32_t nav_count,
                      buffer *out, error *err)
{
    ARRAY_EACH (item, from->items) {
        const asset *held = item->held;
        bool wanted = held->kind == ASSET_TREE;
        for (uint32_t nav = 0; nav < nav_count; nav++)
            wanted |= strcmp(navs[nav], held->name) == 0;
        bool is_known = earlier && asset_equal(held, revision_asset(earlier, held->kind, held->name));
        if (wanted && !export_asset(held, !is_known, out, err))
            return false;
    }
    return true;
}

bool parts_fail_malformed(error *err)
{
    return FAIL(err, ERROR_DAMAGED, "the exported world is malformed");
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

bool parts_take_assets(struct store *store, reader *in, const revision *earlier, revision *draft, error *err)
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
        const revision_item *same = whole && earlier && !source.size ? revision_find(earlier, kind, name) : NULL;
        asset *parsed = same    ? asset_retain(same->held)
                        : whole ? asset_parse_stored(store, kind, name, file, source, &found)
                                : NULL;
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
        parts_fail_malformed(err);
    report_free(&found);
    return whole;
}

bool parts_load_state(reader in, world_loader loader, error *err)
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
    return (!in.failed && !in.rest.size) || parts_fail_malformed(err);
}

typedef struct insertion {
    sql *db;
    world_row *row;
} insertion;

static bool insert_page(void *context, int64_t key, span bytes, error *err)
{
    (void)err;
    insertion *job = context;
    uint64_t checksum = page_checksum(key, bytes);
    job->row->page_sum += checksum;
    job->row->header.page_bytes += bytes.size;
    world_put_page(job->db, job->row->id, key, checksum, bytes);
    return sql_ok(job->db);
}

static bool insert_cooldown(void *context, const sim_cooldown *cooldown, error *err)
{
    (void)err;
    const insertion *job = context;
    world_put_cooldown(job->db, job->row->id, cooldown);
    return sql_ok(job->db);
}

void parts_store_world(sql *db, const char *name, world_row *row, reader state)
{
    row->id = world_ensure_row(db, name);
    parts_load_state(state, (world_loader){&(insertion){db, row}, insert_page, insert_cooldown}, &db->failure);
    row->cooldown_sum = world_sum_cooldowns(db, row->id);
    world_put_row(db, row);
}
