/* Reads back the pages that snapshot.c wrote. */
#include "core/groups/contention.h"
#include "core/groups/group_pages.h"
#include "core/motion/crowd_pages.h"
#include "core/run/bulk_input.h"
#include "core/run/catalog_codec.h"
#include "core/run/paths/path_queue.h"
#include "core/run/persist/codec.h"
#include "core/run/persist/page_keys.h"
#include "core/run/places/query_queue.h"
#include "core/run/senses/bodies.h"
#include "core/run/snapshot.h"
#include "core/run/state/agent_table.h"

#include <inttypes.h>

/* These return false with `err` set, or mark the reader as failed. */

static uint32_t take_u32(reader *in)
{
    uint64_t value = reader_varint(in);
    in->failed |= value > UINT32_MAX;
    return (uint32_t)value;
}

static bool restore_clock(sim *world, reader *in, error *err)
{
    in->failed |= world->tick || world->known.names.texts.count;
    world->tick = reader_varint(in);
    world->now = reader_signed(in);
    in->failed |= world->now < 0 || world->now > LIMIT_CLOCK_MICROS;
    uint32_t names = take_u32(in);
    for (name_id expected = 1; expected <= names && !in->failed; expected++) {
        name_id name = catalog_name(&world->known, reader_span(in), err);
        if (!name)
            return false;
        in->failed |= name != expected;
    }
    for (uint32_t classes = take_u32(in); classes && !in->failed; classes--) {
        name_id name = take_u32(in);
        if (!sim_define_class(world, name, take_u32(in), err))
            return false;
    }
    return true;
}

static bool restore_body(sim *world, reader *in, error *err)
{
    uint32_t generation_and_life = take_u32(in);
    actor_ref actor = {world->actors.slots, generation_and_life >> 1};
    sim_actor def = {.name = reader_span(in)};
    if (!(generation_and_life & 1))
        return actors_add_empty(&world->actors, world->def.most_actors, actor.generation, def.name, err);
    def.id = reader_varint(in);
    reader_copy(in, &def.radius, sizeof def.radius);
    reader_copy(in, &def.half_height, sizeof def.half_height);
    def.class_name = take_u32(in);
    name_id tags[LIMIT_ACTOR_TAGS];
    uint32_t count = take_u32(in);
    in->failed |= count > LIMIT_ACTOR_TAGS;
    if (in->failed)
        return true;
    for (uint32_t i = 0; i < count; i++)
        tags[i] = take_u32(in);
    return actors_add(&world->actors, world->def.most_actors, &world->known.names, actor, &def, err) &&
           (!count || sim_set_tags(world, actor, tags, count, err));
}

static bool restore_actors(sim *world, uint64_t kind, reader *in, error *err)
{
    uint32_t first = take_u32(in), count = take_u32(in);
    in->failed |= kind == PAGE_BODIES && first != world->actors.slots;
    for (uint32_t slot = first; slot - first < count && !in->failed; slot++) {
        vec3 value;
        if (kind == PAGE_BODIES) {
            if (!restore_body(world, in, err))
                return false;
            continue;
        }
        reader_copy(in, &value, sizeof value);
        actor_column column = kind == PAGE_POSITIONS ? COLUMN_POSITION : COLUMN_FORWARD;
        if (!sim_set_vectors(world, &(sim_vectors){column, slot, 1, .values = &value}, err))
            return false;
    }
    return true;
}

typedef struct page_schemas {
    key_schema schemas[CHUNK_AGENTS];
    uint32_t programs[CHUNK_AGENTS], count;
} page_schemas;

static bool restore_agent(sim *world, struct chunk *chunk, actor_ref actor, page_schemas *known, reader *in, error *err)
{
    uint32_t index = take_u32(in);
    in->failed |= index > known->count || chunk->count == CHUNK_AGENTS;
    if (in->failed)
        return true;
    if (index == known->count) {
        key_schema *keys = &known->schemas[known->count++];
        known->programs[index] = key_schema_decode(in, keys, err) ? key_schema_find_program(world, keys, err) : 0;
    }
    if (!known->programs[index] || !agents_check_vacant(world, actor, err))
        return false;
    decoding how = {
        .world = world,
        .keys = &known->schemas[index],
        .program = sim_program(world, known->programs[index]),
        .pool = &chunk->text_pool,
        .scratch = &world->workspaces[0].bytes,
        .actor = actor,
    };
    agent_state *state = world->workspaces[0].before_visit;
    agent_address at;
    if (agent_decode(&how, in, state) == DECODED_DAMAGED)
        return true;
    if (!agents_place(world, chunk, known->programs[index], state, &at))
        return FAIL_MEMORY(err);
    paths_enqueue(world, chunk, at.row);
    queries_enqueue(world, at);
    if (how.program->holder_count)
        contention_follow(world, actor.slot);
    return true;
}

static bool restore_agents(sim *world, uint64_t serial, reader *in, error *err)
{
    in->failed |= serial < world->next_serial;
    page_schemas *known = calloc(1, sizeof *known);
    struct chunk *chunk = known ? agents_add_chunk(world, serial) : NULL;
    bool whole = chunk || FAIL_MEMORY(err);
    for (uint32_t slot; whole && (slot = take_u32(in));)
        whole = restore_agent(world, chunk, sim_actor_in_slot(world, slot - 1), known, in, err);
    for (uint32_t i = 0; known && i < known->count; i++)
        key_schema_free(&known->schemas[i]);
    free(known);
    return whole;
}

bool sim_restore_page(sim *world, int64_t key, span bytes, error *err)
{
    uint64_t kind = page_kind_of(key);
    if (kind == PAGE_LOOSE_COOLDOWNS)
        return true;
    reader in = reader_of(bytes);
    uint64_t version = reader_varint(&in);
    if (version > CODEC_VERSION)
        return FAIL(err, ERROR_DAMAGED, "it is in format %" PRIu64 ", and this release reads up to %d", version,
                    CODEC_VERSION);
    error cause = {.code = ERROR_DAMAGED, .text = "its bytes are not as they were written"};
    in.failed |= !version || kind > PAGE_CROWD;
    bool read = !in.failed && (key == SNAPSHOT_CATALOG_PAGE ? catalog_decode(&world->known, &in, &cause)
                               : kind == PAGE_CLOCK         ? restore_clock(world, &in, &cause)
                               : kind == PAGE_GROUPS ? group_page_restore(world, page_number_of(key), &in, &cause)
                               : kind == PAGE_SENSED_BODIES ? body_page_restore(world, page_number_of(key), &in, &cause)
                               : kind == PAGE_CROWD  ? crowd_page_restore(world, page_number_of(key), &in, &cause)
                               : kind == PAGE_AGENTS ? restore_agents(world, page_number_of(key), &in, &cause)
                                                     : restore_actors(world, kind, &in, &cause));
    if (world->broken)
        return FAIL_MEMORY(err);
    if (read && !in.failed && !in.rest.size)
        return true;
    bool is_damage = cause.code != ERROR_MEMORY && cause.code != ERROR_LIMIT;
    return FAIL(err, is_damage ? ERROR_DAMAGED : cause.code, "page %" PRIx64 ": %s", (uint64_t)key, cause.text);
}
