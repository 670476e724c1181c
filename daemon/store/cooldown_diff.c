#include "daemon/store/cooldown_diff.h"

static void require_memory(cooldown_writer *writer, bool had_enough)
{
    if (!had_enough)
        (void)SQL_FAIL(writer->db, ERROR_MEMORY, "out of memory");
}

static int by_actor_and_tag(const void *left, const void *right)
{
    const memo_row *a = left, *b = right;
    if (a->actor_id != b->actor_id)
        return a->actor_id < b->actor_id ? -1 : 1;
    return (a->tag > b->tag) - (a->tag < b->tag);
}

static const memo_row *find(const memo_rows *rows, const memo_row *wanted)
{
    return rows->count ? bsearch(wanted, rows->items, rows->count, sizeof *wanted, by_actor_and_tag) : NULL;
}

static memo_row row_of(cooldown_writer *writer, const sim_cooldown *cooldown)
{
    name_id tag = names_intern(writer->tags, span_of(cooldown->tag));
    require_memory(writer, tag);
    return (memo_row){cooldown->actor_id, tag, cooldown->scope != SCOPE_ACTOR, cooldown_checksum(cooldown)};
}

static void unpack(cooldown_writer *writer, cooldown_memo memo)
{
    writer->before.count = 0;
    memo_row row = {0};
    for (reader in = reader_of((span){memo.bytes, memo.size}); in.rest.size;) {
        row.actor_id += reader_varint(&in);
        uint64_t tag_and_sharing = reader_varint(&in);
        row.tag = (name_id)(tag_and_sharing >> 1);
        row.is_shared = tag_and_sharing & 1;
        row.checksum = reader_u64(&in);
        require_memory(writer, ARRAY_PUSH(writer->before, row));
    }
}

static cooldown_memo pack(cooldown_writer *writer)
{
    buffer *packed = &writer->packed;
    buffer_clear(packed);
    uint64_t last_id = 0, sum = 0;
    ARRAY_EACH (row, writer->after) {
        buffer_put_varint(packed, row->actor_id - last_id);
        buffer_put_varint(packed, (uint64_t)row->tag << 1 | row->is_shared);
        buffer_put_u64(packed, row->checksum);
        last_id = row->actor_id;
        sum += row->checksum;
    }
    char *bytes = packed->size ? malloc(packed->size) : NULL;
    require_memory(writer, !packed->failed && (bytes || !packed->size));
    return bytes ? (cooldown_memo){memcpy(bytes, packed->bytes, packed->size), packed->size, sum} : (cooldown_memo){0};
}

static void gather(void *context, const sim_cooldown *cooldown)
{
    cooldown_writer *writer = context;
    memo_row row = row_of(writer, cooldown);
    require_memory(writer, ARRAY_PUSH(writer->after, row));
}

cooldown_memo cooldowns_delete_lost(cooldown_writer *writer, cooldown_memo before, const page_source *pages,
                                    uint32_t index)
{
    writer->after.count = 0;
    if (pages)
        pages->each_cooldown(pages->context, index, gather, writer);
    if (writer->after.count)
        qsort(writer->after.items, writer->after.count, sizeof(memo_row), by_actor_and_tag);
    unpack(writer, before);
    ARRAY_EACH (row, writer->before)
        if (!find(&writer->after, row))
            sql_run(writer->db,
                    row->is_shared ? "DELETE FROM shared_cooldowns WHERE world = ? AND group_id = ? AND tag = ?"
                                   : "DELETE FROM cooldowns WHERE world = ? AND actor_id = ? AND tag = ?",
                    WITH(WHOLE(writer->world), WHOLE(row->actor_id), TEXT(names_text(writer->tags, row->tag))));
    return pack(writer);
}

static void put_if_changed(void *context, const sim_cooldown *cooldown)
{
    cooldown_writer *writer = context;
    memo_row row = row_of(writer, cooldown);
    const memo_row *stored = find(&writer->before, &row);
    if (stored && stored->checksum == row.checksum)
        return;
    world_put_cooldown(writer->db, writer->world, cooldown);
    writer->bytes_written +=
        sizeof cooldown->actor_id + sizeof cooldown->end + strlen(cooldown->tag) + strlen(cooldown->actor_name);
}

void cooldowns_put_changed(cooldown_writer *writer, cooldown_memo before, const page_source *pages, uint32_t index)
{
    unpack(writer, before);
    pages->each_cooldown(pages->context, index, put_if_changed, writer);
}

void cooldown_writer_free(cooldown_writer *writer)
{
    ARRAY_FREE(writer->before);
    ARRAY_FREE(writer->after);
    buffer_free(&writer->packed);
}
