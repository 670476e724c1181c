#include "core/run/persist/codec.h"

#include "core/base/text.h"
#include "core/run/sim_internal.h"

void shape_encode(const program *tree, buffer *out)
{
    buffer_put_span(out, span_of(tree->tree_text));
    buffer_put_varint(out, tree->binding_count);
    for (uint32_t i = 0; i < tree->binding_count; i++) {
        buffer_put_span(out, span_of(tree->bindings[i].tag_text));
        buffer_put_span(out, span_of(tree->bindings[i].tree_text));
        buffer_put_u8(out, tree->bindings[i].given);
    }
    buffer_put_varint(out, tree->key_count);
    for (uint32_t i = 0; i < tree->key_count; i++) {
        text_list values = tree->layout.keys[i].values;
        buffer_put_span(out, span_of(tree->keys[i].name));
        buffer_put_u8(out, (uint8_t)tree->keys[i].type);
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

bool shape_decode(reader *in, shape *decoded, error *err)
{
    decoded->tree = reader_span(in);
    decoded->bindings = take_run(in, 2, 1);
    decoded->keys.count = 0;
    uint64_t count = reader_varint(in);
    in->failed |= count > LIMIT_TREE_KEYS + 1;
    for (uint64_t i = 0; i < count && !in->failed; i++) {
        shape_key key = {.name = reader_span(in), .target = KEY_NONE};
        key.type = reader_u8(in);
        key.values = take_run(in, 1, 0);
        in->failed |= key.type >= KEY_TYPE_COUNT;
        if (!ARRAY_PUSH(decoded->keys, key))
            return FAIL_MEMORY(err);
    }
    return !in->failed || FAIL(err, ERROR_DAMAGED, "the description of an agent's keys is damaged");
}

static void shape_bind(shape *decoded, const program *tree)
{
    uint32_t next = 0;
    ARRAY_EACH (key, decoded->keys) {
        key->target = KEY_NONE;
        /* Keys mostly keep their order, so the search starts after the last match. */
        for (uint32_t i = 0; i < tree->key_count && key->target == KEY_NONE; i++, next = (next + 1) % tree->key_count)
            if (tree->keys[next].type == key->type && text_equal(span_of(tree->keys[next].name), key->name))
                key->target = (key_index)next;
    }
}

bool shape_find_enum(const program *tree, key_index key, span word, uint32_t *position)
{
    text_list values = tree->layout.keys[key].values;
    for (*position = 0; *position < values.count; ++*position)
        if (text_equal(span_of(values.items[*position]), word))
            return true;
    return false;
}

uint32_t shape_find_program(sim *world, shape *decoded, error *err)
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
        shape_bind(decoded, world_program(world, number));
    return number;
}

void shape_free(shape *decoded)
{
    ARRAY_FREE(decoded->keys);
}

const shape *shape_between(shape_cache *cache, const program *from, const program *to)
{
    if (cache->from_layout == from->layout_number && cache->to_layout == to->layout_number)
        return &cache->bound;
    cache->from_layout = 0;
    buffer_clear(&cache->bytes);
    shape_encode(from, &cache->bytes);
    reader in = reader_of(buffer_span(&cache->bytes));
    if (cache->bytes.failed || !shape_decode(&in, &cache->bound, NULL))
        return NULL;
    shape_bind(&cache->bound, to);
    cache->from_layout = from->layout_number;
    cache->to_layout = to->layout_number;
    return &cache->bound;
}
