#include "core/run/persist/key_schema.h"

#include "core/base/text.h"
#include "core/run/state/program_cache.h"

void key_schema_encode(const struct program *program, buffer *out)
{
    buffer_put_span(out, span_of(program->tree.name));
    buffer_put_varint(out, program->tree.binding_count);
    for (uint32_t i = 0; i < program->tree.binding_count; i++) {
        buffer_put_span(out, span_of(program->tree.bindings[i].tag_text));
        buffer_put_span(out, span_of(program->tree.bindings[i].tree_text));
        buffer_put_u8(out, program->tree.bindings[i].given);
    }
    buffer_put_varint(out, program->key_count);
    for (uint32_t i = 0; i < program->key_count; i++) {
        text_list values = program->tree.layout.keys[i].values;
        buffer_put_span(out, span_of(program->keys[i].name));
        buffer_put_u8(out, (uint8_t)program->keys[i].type);
        buffer_put_varint(out, values.count);
        for (uint32_t j = 0; j < values.count; j++)
            buffer_put_span(out, span_of(values.items[j]));
    }
}

/* Reads a count and that many entries, each some spans and some bytes, and returns the entries. */
static span take_run(reader *in, int spans, size_t bytes)
{
    uint64_t count = reader_varint(in);
    span run = in->rest;
    for (uint64_t i = 0; i < count && !in->failed; i++) {
        for (int j = 0; j < spans; j++)
            reader_span(in);
        reader_take(in, bytes);
    }
    return (span){run.bytes, run.size - in->rest.size};
}

bool key_schema_decode(reader *in, key_schema *decoded, error *err)
{
    decoded->tree = reader_span(in);
    decoded->bindings = take_run(in, 2, 1);
    decoded->keys.count = 0;
    uint64_t count = reader_varint(in);
    in->failed |= count > LIMIT_TREE_KEYS + 1;
    for (uint64_t i = 0; i < count && !in->failed; i++) {
        schema_key key = {.name = reader_span(in), .target = KEY_NONE};
        key.type = reader_u8(in);
        key.values = take_run(in, 1, 0);
        in->failed |= key.type >= KEY_TYPE_COUNT;
        if (!ARRAY_PUSH(decoded->keys, key))
            return FAIL_MEMORY(err);
    }
    return !in->failed || FAIL(err, ERROR_DAMAGED, "the description of an agent's keys is damaged");
}

static void key_schema_bind(key_schema *decoded, const struct program *program)
{
    uint32_t next = 0;
    /* In another tree, a key of the same name and another type is not the same key. */
    bool converts = text_equal(decoded->tree, span_of(program->tree.name));
    ARRAY_EACH (key, decoded->keys) {
        key->target = KEY_NONE;
        /* Keys mostly keep their order, so the search starts after the last match. */
        for (uint32_t i = 0; i < program->key_count && key->target == KEY_NONE;
             i++, next = (next + 1) % program->key_count)
            if ((converts || program->keys[next].type == key->type) &&
                text_equal(span_of(program->keys[next].name), key->name))
                key->target = (key_index)next;
    }
}

uint32_t key_schema_find_program(sim *world, key_schema *decoded, error *err)
{
    name_id top = catalog_name(&world->known, decoded->tree, err);
    binding_array bindings = {0};
    bool whole = top;
    for (reader in = reader_of(decoded->bindings); whole && in.rest.size;) {
        name_id tag = catalog_tag(&world->known, catalog_name(&world->known, reader_span(&in), err));
        name_id tree = catalog_name(&world->known, reader_span(&in), err);
        whole = tag && tree && (bindings_add(world, &bindings, tag, tree, reader_u8(&in)) || FAIL_MEMORY(err));
    }
    uint32_t number = whole ? programs_get_nearest(world, top, &bindings, err) : 0;
    ARRAY_FREE(bindings);
    if (number)
        key_schema_bind(decoded, sim_program(world, number));
    return number;
}

void key_schema_free(key_schema *decoded)
{
    ARRAY_FREE(decoded->keys);
}

const key_schema *key_schema_between(key_schema_cache *cache, const struct program *from, const struct program *to)
{
    if (cache->from_layout == from->tree.layout_number && cache->to_layout == to->tree.layout_number)
        return &cache->bound;
    cache->from_layout = 0;
    buffer_clear(&cache->bytes);
    key_schema_encode(from, &cache->bytes);
    reader in = reader_of(buffer_span(&cache->bytes));
    if (cache->bytes.failed || !key_schema_decode(&in, &cache->bound, NULL))
        return NULL;
    key_schema_bind(&cache->bound, to);
    cache->from_layout = from->tree.layout_number;
    cache->to_layout = to->tree.layout_number;
    return &cache->bound;
}

void key_schema_cache_free(key_schema_cache *cache)
{
    buffer_free(&cache->bytes);
    key_schema_free(&cache->bound);
}

void key_schema_cache_destroy(key_schema_cache *cache)
{
    if (cache)
        key_schema_cache_free(cache);
    free(cache);
}
