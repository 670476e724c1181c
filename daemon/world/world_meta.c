#include "daemon/world/world_meta.h"

#include "core/base/text.h"
#include "daemon/world/admin_changes.h"
#include "schema/wire/inputs.h"

enum { META_VERSION = 1 };

static void end_section(buffer *out, buffer *section)
{
    buffer_put_span(out, buffer_span(section));
    out->failed |= section->failed;
    buffer_clear(section);
}

void meta_write(const live_world *world, buffer *out)
{
    /* Without the agents, nothing runs a tree or can take an input. */
    bool has_agents = world->header.persist == PERSIST_ALL;
    buffer section = {0};
    buffer_put_varint(out, META_VERSION);
    for (uint32_t i = 0; has_agents && i < world->used.specs.texts.count; i++)
        buffer_put_span(&section, span_of(world->used.specs.texts.items[i]));
    end_section(out, &section);
    ARRAY_EACH (mesh, world->nav.meshes.texts)
        buffer_put_span(&section, span_of(*mesh));
    end_section(out, &section);
    for (uint32_t i = 0; has_agents && i < world->nav.closed_areas.count; i++)
        buffer_put_span(&section, span_of(world->nav.closed_areas.items[i]));
    end_section(out, &section);
    for (uint32_t i = 0; has_agents && i < world->queue.batches.count; i++) {
        buffer_put_span(&section, span_of(world->queue.batches.items[i].writer));
        buffer_put_span(&section, buffer_span(&world->queue.batches.items[i].records));
    }
    end_section(out, &section);
    for (const waiter *each = world->checkpointer.waiters; each; each = each->next)
        if (each->change.size)
            buffer_put_span(&section, buffer_span(&each->change));
    end_section(out, &section);
    if (world->inspection.history_length)
        buffer_put_varint(out, world->inspection.history_length);
    buffer_free(&section);
}

static bool fail_damaged(error *err)
{
    return FAIL(err, ERROR_DAMAGED, "its settings and queued inputs are damaged");
}

static bool is_name(span text)
{
    return text_check_name(text, "", NULL);
}

static bool is_anything(span bytes)
{
    (void)bytes;
    return true;
}

static span read_section(reader *in, bool (*is_valid)(span))
{
    span section = reader_span(in);
    reader items = reader_of(section);
    while (items.rest.size && !items.failed)
        in->failed |= !is_valid(reader_span(&items));
    in->failed |= items.failed;
    return section;
}

bool meta_read(span bytes, world_meta *meta, error *err)
{
    reader in = reader_of(bytes);
    uint64_t version = reader_varint(&in);
    if (version > META_VERSION)
        return FAIL(err, ERROR_DAMAGED, "it was stored by a newer release of Copse");
    meta->specs = read_section(&in, program_spec_is_valid);
    meta->meshes = read_section(&in, is_name);
    meta->closed_areas = read_section(&in, is_name);
    meta->batches = read_section(&in, is_anything);
    meta->changes = read_section(&in, is_anything);
    uint64_t history_length = in.rest.size ? reader_varint(&in) : 0;
    meta->history_length = (uint32_t)history_length;
    in.failed |= history_length > HISTORY_MOST_LENGTH;
    return (version && !in.failed && !in.rest.size) || fail_damaged(err);
}

bool meta_read_names(span list, name_table *names, error *err)
{
    for (reader in = reader_of(list); in.rest.size;)
        if (!names_intern(names, reader_span(&in)))
            return FAIL_MEMORY(err);
    return true;
}

static bool restore_batch(live_world *world, reader *in, error *err)
{
    span name = reader_span(in), records = reader_span(in);
    char writer[LIMIT_NAME_BYTES + 1] = "";
    if (in->failed || name.size >= sizeof writer ||
        !inputs_check(records, name.size ? SENDER_WRITER : SENDER_OPERATOR, NULL))
        return fail_damaged(err);
    memcpy(writer, name.bytes, name.size);
    return input_queue_add(&world->queue, writer, 0, records, err);
}

bool meta_restore(live_world *world, const world_meta *meta, error *err)
{
    world->inspection.history_length = meta->history_length;
    if (!meta_read_names(meta->meshes, &world->nav.meshes, err))
        return false;
    for (reader in = reader_of(meta->closed_areas); in.rest.size;)
        if (!world_nav_set_area(&world->nav, reader_span(&in), false))
            return FAIL_MEMORY(err);
    for (reader in = reader_of(meta->batches); in.rest.size;)
        if (!restore_batch(world, &in, err))
            return false;
    for (reader in = reader_of(meta->changes); in.rest.size;) {
        if (change_make(world, reader_span(&in), err))
            continue;
        /* A pin that a crash cut short may be to a revision that has been pruned since. */
        if (err->code != ERROR_NOT_FOUND)
            return false;
        log_warning("world \"%s\" drops a change that was under way: %s", world->name, err->text);
    }
    if (world->header.persist != PERSIST_ALL)
        input_queue_clear(&world->queue);
    return true;
}
