#include "core/run/catalog_codec.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/tree/types/node_table.h"

/* Each of the three tables is the number of entries that are left out, the number that follow, and those entries. */

static void put_range(buffer *out, uint32_t before, uint32_t count)
{
    buffer_put_varint(out, before);
    buffer_put_varint(out, count - before);
}

static void put_key(buffer *out, const catalog_key *key)
{
    buffer_put_varint(out, key->name);
    buffer_put_span(out, span_of(key_type_names[key->type]));
    buffer_put_u8(out, key->initial.cleared);
    buffer_put(out, &key->initial.vector, sizeof(vec3));
    buffer_put_span(out, key->initial.text);
    buffer_put_varint(out, key->values.count);
    for (uint32_t i = 0; i < key->values.count; i++)
        buffer_put_span(out, span_of(key->values.items[i]));
}

void catalog_encode(const catalog *known, catalog_size before, buffer *out)
{
    put_range(out, before.names, known->names.texts.count);
    for (uint32_t i = before.names; i < known->names.texts.count; i++)
        buffer_put_span(out, span_of(known->names.texts.items[i]));

    put_range(out, before.nodes, known->nodes.count);
    for (uint32_t i = before.nodes; i < known->nodes.count; i++) {
        const catalog_node *node = &known->nodes.items[i];
        buffer_put_u64(out, node->identity);
        buffer_put_span(out, span_of(node->name));
        buffer_put_span(out, span_of(node_role_names[node->type->role]));
        buffer_put_span(out, span_of(node->type->name));
        buffer_put_varint(out, node->parent);
        buffer_put_span(out, span_of(node->params));
    }

    put_range(out, before.layouts, known->layouts.count);
    for (uint32_t i = before.layouts; i < known->layouts.count; i++) {
        const catalog_layout *layout = &known->layouts.items[i];
        buffer_put_u64(out, layout->identity);
        buffer_put_varint(out, layout->tree);
        buffer_put_varint(out, layout->key_count);
        for (uint32_t key = 0; key < layout->key_count; key++)
            put_key(out, &layout->keys[key]);
    }
}

/* ---- Reading. These mark the reader as failed for bad bytes, and return false with `err` set for any other cause.
 * ---- */

static uint32_t take_number(reader *in, uint64_t least, uint64_t most)
{
    uint64_t number = reader_varint(in);
    in->failed |= number < least || number > most;
    return in->failed ? 0 : (uint32_t)number;
}

/* NULL when memory runs out. */
static const char *take_text(reader *in, arena *storage)
{
    span text = reader_span(in);
    in->failed |= text_valid_length(text.bytes, text.size) != text.size;
    return arena_text(storage, text.bytes, text.size);
}

static bool take_name(catalog *known, reader *in, uint32_t number, error *err)
{
    error cause;
    name_id name = catalog_name(known, reader_span(in), &cause);
    in->failed |= name ? name != number : cause.code != ERROR_MEMORY;
    return name || in->failed || FAIL_MEMORY(err);
}

static const node_type *take_type(reader *in)
{
    span role = reader_span(in), name = reader_span(in);
    NODE_TYPES_EACH (type)
        if (text_equal(span_of(node_role_names[type->role]), role) && text_equal(span_of(type->name), name))
            return type;
    in->failed = true;
    return NULL;
}

static bool take_node(catalog *known, reader *in, uint32_t number, error *err)
{
    arena texts = {0};
    catalog_node node = {.identity = reader_u64(in)};
    node.name = take_text(in, &texts);
    node.type = take_type(in);
    node.parent = take_number(in, 0, number - 1);
    node.params = take_text(in, &texts);
    uint32_t given = !in->failed && node.name && node.params ? catalog_add_node(known, node.identity, &node) : 0;
    arena_free(&texts);
    in->failed |= given && given != number;
    return given || in->failed || FAIL_MEMORY(err);
}

static bool take_key(catalog *known, reader *in, catalog_key *key)
{
    *key = (catalog_key){.name = take_number(in, 1, known->names.texts.count)};
    int type = term_find(key_type_names, reader_span(in));
    in->failed |= type < 0;
    key->type = key->initial.type = type < 0 ? KEY_BOOL : (key_type)type;
    key->initial.cleared = reader_u8(in);
    reader_copy(in, &key->initial.vector, sizeof(vec3));
    const char *text = take_text(in, &known->storage);
    key->initial.text = span_of(text ? text : "");
    key->values.count = take_number(in, 0, in->rest.size < UINT32_MAX ? in->rest.size : UINT32_MAX);
    key->values.items = arena_alloc(&known->storage, key->values.count, sizeof(char *));
    bool whole = text && key->values.items;
    for (uint32_t i = 0; whole && i < key->values.count; i++) {
        key->values.items[i] = take_text(in, &known->storage);
        whole = key->values.items[i];
    }
    return whole;
}

static bool take_layout(catalog *known, reader *in, uint32_t number, error *err)
{
    catalog_layout layout = {.identity = reader_u64(in)};
    layout.tree = take_number(in, 1, known->names.texts.count);
    layout.key_count = take_number(in, 1, LIMIT_TREE_KEYS + 1);
    catalog_key *keys = arena_alloc(&known->storage, layout.key_count, sizeof *keys);
    for (uint32_t i = 0; i < layout.key_count && !in->failed; i++)
        if (!keys || !take_key(known, in, &keys[i]))
            return FAIL_MEMORY(err);
    layout.keys = keys;
    uint32_t present = map_get(&known->layout_by_hash, layout.identity);
    in->failed |= number != (present == MAP_MISSING ? known->layouts.count + 1 : present);
    return in->failed || present != MAP_MISSING || catalog_put_layout(known, layout, err);
}

static bool take_table(catalog *known, reader *in, uint32_t present,
                       bool (*take)(catalog *, reader *, uint32_t, error *), error *err)
{
    uint32_t number = take_number(in, 0, present);
    for (uint32_t left = take_number(in, 0, INT32_MAX); left && !in->failed; left--)
        if (!take(known, in, ++number, err))
            return false;
    return !in->failed || FAIL(err, ERROR_DAMAGED, "its names, nodes or layouts do not follow from the earlier ones");
}

bool catalog_decode(catalog *known, reader *in, error *err)
{
    return take_table(known, in, known->names.texts.count, take_name, err) &&
           take_table(known, in, known->nodes.count, take_node, err) &&
           take_table(known, in, known->layouts.count, take_layout, err);
}
