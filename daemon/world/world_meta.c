#include "daemon/world/world_meta.h"

#include "core/base/text.h"
#include "core/run/replay.h"
#include "daemon/world/tick.h"
#include "schema/wire/inputs.h"

enum { META_VERSION = 2 };

static void end_section(buffer *out, buffer *section)
{
    buffer_put_span(out, buffer_span(section));
    out->failed |= section->failed;
    buffer_clear(section);
}

/* In version 1 it is only the writer's name. */
static void put_origin(buffer *out, const queued_batch *batch)
{
    buffer_put_varint(out, 2 * sizeof(uint64_t) + strlen(batch->writer));
    buffer_put_u64(out, batch->identity);
    buffer_put_u64(out, batch->tick);
    buffer_put(out, batch->writer, strlen(batch->writer));
}

static void put_sessions(const live_world *world, buffer *out, buffer *section)
{
    ARRAY_EACH (writer, world->queue.writers) {
        buffer_put_u64(section, writer->identity);
        buffer_put_varint(section, writer->received_bytes);
        buffer_put_varint(section, writer->last_tick);
    }
    end_section(out, section);
    /* It may be large, so it goes last and is not copied twice. */
    driver_state_encode(&world->driver_state, out);
}

void meta_write(const live_world *world, buffer *out)
{
    /* Without the agents, nothing runs a tree or can take an input. */
    bool has_agents = world_stores_actors(world);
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
        put_origin(&section, &world->queue.batches.items[i]);
        buffer_put_span(&section, buffer_span(&world->queue.batches.items[i].records));
    }
    end_section(out, &section);
    for (const waiter *each = world->checkpointer.waiters; each; each = each->next)
        if (each->change.size)
            buffer_put_span(&section, buffer_span(&each->change));
    end_section(out, &section);
    buffer_put_varint(out, world->history.length);
    journal_mark mark = world->journal ? journal_end(world->journal) : (journal_mark){0};
    buffer_put_varint(out, mark.sequence);
    buffer_put_u64(out, mark.chain);
    buffer_put_u64(out, world->lineage);
    buffer_put_u32(out, world->limits.most_actors);
    buffer_put_u32(out, world->limits.path_budget);
    buffer_put_signed(out, world->dt_remainder);
    buffer_put_varint(out, world->history.is_made ? world->history.seconds + 1 : 0);
    put_sessions(world, out, &section);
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

static void read_version_2(reader *in, world_meta *meta)
{
    meta->mark.sequence = reader_varint(in);
    meta->mark.chain = reader_u64(in);
    meta->lineage = reader_u64(in);
    meta->limits.most_actors = reader_u32(in);
    meta->limits.path_budget = reader_u32(in);
    meta->dt_remainder = reader_signed(in);
    uint64_t choice = reader_varint(in);
    in->failed |= choice > MOST_HISTORY_SECONDS + 1;
    meta->history.is_made = choice;
    meta->history.seconds = choice ? (uint32_t)choice - 1 : 0;
    meta->writers = reader_span(in);
    meta->driver = reader_take(in, in->rest.size);
    in->failed |= meta->dt_remainder < -DT_FRACTION_UNIT || meta->dt_remainder > DT_FRACTION_UNIT ||
                  meta->mark.sequence > INT64_MAX;
}

bool meta_read(span bytes, world_meta *meta, error *err)
{
    reader in = reader_of(bytes);
    uint64_t version = reader_varint(&in);
    *meta = (world_meta){.version = version};
    if (version > META_VERSION)
        return FAIL(err, ERROR_DAMAGED, "it was stored by a newer release of Copse");
    meta->specs = read_section(&in, program_spec_is_valid);
    meta->meshes = read_section(&in, is_name);
    meta->closed_areas = read_section(&in, is_name);
    meta->batches = read_section(&in, is_anything);
    meta->changes = read_section(&in, is_anything);
    uint64_t history_length = in.rest.size ? reader_varint(&in) : 0;
    meta->history.length = (uint32_t)history_length;
    in.failed |= history_length > MOST_HISTORY_LENGTH;
    if (version >= 2)
        read_version_2(&in, meta);
    return (version && !in.failed && !in.rest.size) || fail_damaged(err);
}

bool meta_read_names(span list, name_table *names, error *err)
{
    for (reader in = reader_of(list); in.rest.size;)
        if (!names_intern(names, reader_span(&in)))
            return FAIL_MEMORY(err);
    return true;
}

static bool restore_batch(live_world *world, uint64_t version, reader *in, error *err)
{
    char writer[LIMIT_NAME_BYTES + 1] = "";
    batch_origin origin = {writer, 0, sim_get_info(world->sim).tick + 1};
    reader given = reader_of(reader_span(in));
    if (version >= 2) {
        origin.identity = reader_u64(&given);
        origin.tick = reader_u64(&given);
    }
    span name = given.rest, records = reader_span(in);
    if (in->failed || given.failed || name.size >= sizeof writer ||
        !inputs_check(records, name.size ? SENDER_WRITER : SENDER_OPERATOR, NULL))
        return fail_damaged(err);
    memcpy(writer, name.bytes, name.size);
    return input_queue_add(&world->queue, origin, records, err);
}

static bool restore_sessions(live_world *world, const world_meta *meta, error *err)
{
    reader writers = reader_of(meta->writers), driver = reader_of(meta->driver);
    while (writers.rest.size && !writers.failed) {
        known_writer *writer = input_queue_add_writer(&world->queue, reader_u64(&writers));
        if (!writer)
            return FAIL_MEMORY(err);
        writer->received_bytes = reader_varint(&writers);
        writer->last_tick = reader_varint(&writers);
    }
    if (!driver_state_decode(&world->driver_state, &driver))
        return FAIL_MEMORY(err);
    return (!writers.failed && !driver.failed) || fail_damaged(err);
}

bool meta_restore(live_world *world, const world_meta *meta, error *err)
{
    world->history = meta->history;
    if (!meta_read_names(meta->meshes, &world->nav.meshes, err))
        return false;
    for (reader in = reader_of(meta->closed_areas); in.rest.size;)
        if (!world_nav_set_area(&world->nav, reader_span(&in), false))
            return FAIL_MEMORY(err);
    for (reader in = reader_of(meta->batches); in.rest.size;)
        if (!restore_batch(world, meta->version, &in, err))
            return false;
    if (meta->version < 2)
        return true;
    world->lineage = meta->lineage;
    world->limits = meta->limits;
    world->dt_remainder = meta->dt_remainder;
    sim_set_limits(world->sim, meta->limits.most_actors, meta->limits.path_budget);
    if (!restore_sessions(world, meta, err))
        return false;
    world_give_terms_to_engine(world);
    return true;
}
