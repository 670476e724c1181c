#include "libclient/world/batch.h"

#include "libclient/world/failures.h"

static bool grow_in_link(copse_world *world, size_t used, size_t more, error *err)
{
    char *start = link_reserve(&world->link, used + more, world->inputs.start ? used : 0, err);
    if (start)
        world->inputs = (input_area){start, start + used, start + link_capacity(&world->link)};
    return start;
}

static copse_status grow_in_staging(copse_world *world, size_t used, size_t more)
{
    buffer *staging = &world->staging;
    if (!buffer_reserve(staging, used + more))
        return world_fail_memory(world);
    size_t capacity = staging->capacity < world->most_input_bytes ? staging->capacity : world->most_input_bytes;
    world->inputs = (input_area){staging->bytes, staging->bytes + used, staging->bytes + capacity};
    return COPSE_OK;
}

copse_status inputs_grow(copse_world *world, size_t more)
{
    if (world->ended.code)
        return client_fail_with(world->client, &world->ended);
    if (world->role == SESSION_READER)
        return client_fail(world->client, COPSE_ERR_DENIED, "a reader of world \"%s\" cannot write", world->name);
    size_t used = sizeof(order_head) + inputs_written(world).size;
    if (more > world->most_input_bytes - used)
        return client_fail(world->client, COPSE_ERR_LIMIT,
                           "the inputs of one tick are over the limit of %zu bytes (%s)", world->most_input_bytes,
                           world->linked ? "shared memory of a session" : "one request");
    if (!world->linked || world->phase != PHASE_IDLE)
        return grow_in_staging(world, used, more);
    error err;
    return grow_in_link(world, used, more, &err) ? COPSE_OK : client_fail_with(world->client, &err);
}

char *inputs_append(copse_world *world, input_record record, size_t tail)
{
    char *after = world->inputs.cursor + sizeof record;
    record.tail = (uint32_t)tail;
    memcpy(world->inputs.cursor, &record, sizeof record);
    memset(after + tail, 0, input_padded(tail) - tail);
    world->inputs.cursor = after + input_padded(tail);
    return after;
}

copse_status inputs_put(copse_world *world, input_record record, span tail)
{
    copse_status status = inputs_reserve(world, tail.size);
    if (status != COPSE_OK)
        return status;
    char *to = inputs_append(world, record, tail.size);
    if (tail.size)
        memcpy(to, tail.bytes, tail.size);
    return COPSE_OK;
}

copse_status inputs_put_for(copse_world *world, copse_actor actor, input_record record)
{
    record.actor = ref_of(actor);
    return mirror_has_actor(&world->mirror, record.actor) ? inputs_put(world, record, (span){0})
                                                          : world_fail_actor(world, actor);
}

span inputs_written(const copse_world *world)
{
    const input_area *area = &world->inputs;
    if (!area->start)
        return (span){"", 0};
    return (span){area->start + sizeof(order_head), (size_t)(area->cursor - area->start) - sizeof(order_head)};
}

void inputs_forget(copse_world *world)
{
    buffer_recycle(&world->staging, inputs_written(world).size);
    world->inputs = (input_area){0};
}

static bool replay(copse_world *world, span batch)
{
    input_record record;
    span tail;
    while (input_next(&batch, &record, &tail)) {
        if (input_is_structural(record.kind))
            world->mirror.slots.items[record.actor.slot].ahead = false;
        if (record.kind != INPUT_KEY)
            continue;
        key_value value = input_key_value(&record, tail);
        if (!mirror_follow_write(&world->mirror, record.actor, record.name, &value))
            return false;
    }
    return true;
}

static void drop_early_index(early_writes *early)
{
    map_free(&early->offset_by_key);
    early->indexed = 0;
}

bool inputs_show_in_mirror(copse_world *world)
{
    if (world->early.indexed || world->outage.compacted_bytes) {
        drop_early_index(&world->early);
        arena_free(&world->early.texts);
    }
    return replay(world, inputs_written(world));
}

bool inputs_move_to_link(copse_world *world, error *err)
{
    span batch = inputs_written(world);
    if (!world->linked)
        return true;
    world->inputs = (input_area){0};
    if (!batch.size)
        return true;
    if (!grow_in_link(world, sizeof(order_head), batch.size, err))
        return false;
    memcpy(world->inputs.cursor, batch.bytes, batch.size);
    world->inputs.cursor += batch.size;
    return true;
}

bool inputs_move_to_staging(copse_world *world)
{
    span batch = inputs_written(world);
    world->inputs = (input_area){0};
    if (!batch.size)
        return true;
    if (grow_in_staging(world, sizeof(order_head), batch.size) != COPSE_OK)
        return false;
    memcpy(world->inputs.cursor, batch.bytes, batch.size);
    world->inputs.cursor += batch.size;
    return true;
}

bool inputs_catch_up(copse_world *world, error *err)
{
    return (inputs_show_in_mirror(world) || FAIL_MEMORY(err)) && inputs_move_to_link(world, err);
}

static bool is_vector_input(const input_record *record)
{
    return record->kind == INPUT_VECTOR || record->kind == INPUT_VECTORS;
}

static uint64_t vector_key(const input_record *record)
{
    return (uint64_t)record->actor.slot << 16 | (uint64_t)record->kind << 8 | record->option;
}

void inputs_compact(copse_world *world)
{
    enum { LEAST_GROWTH = 1 << 20 };
    span batch = inputs_written(world), tail;
    if (batch.size < 2 * world->outage.compacted_bytes + LEAST_GROWTH)
        return;
    /* A slot has one actor throughout a batch, and no agent sees a vector before all are set. */
    span open = {batch.bytes + world->offered_bytes, batch.size - world->offered_bytes};
    map last = {0}; /* Where the last record for each vector, or run of vectors, lies; in words. */
    input_record record;
    bool is_indexed = true;
    for (span rest = open, at = rest; is_indexed && input_next(&rest, &record, &tail); at = rest)
        is_indexed =
            !is_vector_input(&record) ||
            map_put(&last, vector_key(&record), (uint32_t)((size_t)(at.bytes - open.bytes) / sizeof(uint64_t)));
    char *to = world->inputs.cursor - open.size;
    for (span rest = open, at = rest; is_indexed && input_next(&rest, &record, &tail); at = rest) {
        const char *later =
            is_vector_input(&record) ? open.bytes + map_get(&last, vector_key(&record)) * sizeof(uint64_t) : at.bytes;
        input_record replacing;
        memcpy(&replacing, later, sizeof replacing);
        if (later == at.bytes || replacing.tail < record.tail)
            to = (char *)memmove(to, at.bytes, at.size - rest.size) + (at.size - rest.size);
    }
    map_free(&last);
    world->inputs.cursor = is_indexed ? to : world->inputs.cursor;
    world->outage.compacted_bytes = inputs_written(world).size;
    drop_early_index(&world->early);
}

static bool list_called_actors(copse_question_list questions, map *slots)
{
    for (size_t i = 0; i < questions.count; i++)
        if (questions.items[i].flags & COPSE_FLAG_IMMEDIATE &&
            !map_put(slots, questions.items[i].actor.slot, questions.items[i].actor.generation))
            return false;
    return true;
}

bool inputs_take_service_writes(copse_world *world, span *answers)
{
    span batch = inputs_written(world), tail;
    if (batch.size <= world->written_before_round)
        return true;
    map called = {0};
    buffer *order = &world->answers_with_writes;
    size_t padded = input_padded(answers->size);
    buffer_recycle(order, order->size);
    bool whole =
        list_called_actors(world->questions, &called) && (!called.count || buffer_reserve(order, padded + batch.size));
    if (whole && called.count) {
        memcpy(memset(order->bytes, 0, padded), answers->bytes, answers->size);
        order->size = padded;
        span rest = {batch.bytes + world->written_before_round, batch.size - world->written_before_round};
        world->inputs.cursor -= rest.size;
        input_record record;
        for (const char *start = rest.bytes; input_next(&rest, &record, &tail); start = rest.bytes) {
            size_t size = (size_t)(rest.bytes - start);
            if (record.kind == INPUT_KEY && map_get(&called, record.actor.slot) == record.actor.generation)
                buffer_put(order, start, size);
            else
                world->inputs.cursor = (char *)memmove(world->inputs.cursor, start, size) + size;
        }
        drop_early_index(&world->early);
        arena_free(&world->early.texts);
        *answers = order->size > padded ? buffer_span(order) : *answers;
    }
    map_free(&called);
    return whole;
}

static uint64_t key_of(actor_ref actor, name_id key)
{
    return (uint64_t)actor.slot << 32 | key;
}

/* Most games never read during a tick, so the index is made only when one does. */
static bool index_early_writes(early_writes *early, span batch)
{
    span rest = {batch.bytes + early->indexed, batch.size - early->indexed}, tail;
    input_record record;
    while (input_next(&rest, &record, &tail)) {
        if (record.kind == INPUT_KEY && !map_put(&early->offset_by_key, key_of(record.actor, record.name),
                                                 (uint32_t)(early->indexed / sizeof(uint64_t))))
            return false;
        early->indexed = batch.size - rest.size;
    }
    return true;
}

bool inputs_find_early_write(copse_world *world, actor_ref actor, name_id key, key_value *value)
{
    span batch = inputs_written(world), tail;
    if (!batch.size)
        return true;
    if (!index_early_writes(&world->early, batch))
        return false;
    uint32_t words = map_get(&world->early.offset_by_key, key_of(actor, key));
    if (words == MAP_MISSING)
        return true;
    span rest = {batch.bytes + words * sizeof(uint64_t), batch.size - words * sizeof(uint64_t)};
    input_record record;
    if (!input_next(&rest, &record, &tail) || record.actor.generation != actor.generation || record.type != value->type)
        return true;
    *value = input_key_value(&record, tail);
    value->text.bytes = tail.size ? arena_text(&world->early.texts, tail.bytes, tail.size) : "";
    return value->text.bytes;
}
