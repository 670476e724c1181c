#include "core/tree/catalog.h"

#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/base/text.h"

static uint64_t folded_hash(span text)
{
    char folded[LIMIT_NAME_BYTES];
    size_t size = text.size < sizeof folded ? text.size : sizeof folded;
    for (size_t i = 0; i < size; i++)
        folded[i] = text_fold(text.bytes[i]);
    return hash_add_span(0, (span){folded, size});
}

/* As in names.c, tags with one hash take successive keys. */
static name_id probe_tag(const catalog *known, span text, uint64_t *key)
{
    for (*key = folded_hash(text);; ++*key) {
        uint32_t tag = map_get(&known->tag_by_hash, *key);
        if (tag == MAP_MISSING)
            return 0;
        if (text_equal_folded(span_of(names_text(&known->names, tag)), text))
            return tag;
    }
}

name_id catalog_find_tag(const catalog *known, span text)
{
    uint64_t key;
    return probe_tag(known, text, &key);
}

name_id catalog_tag(const catalog *known, name_id name)
{
    return name && name <= known->tags.count ? known->tags.items[name - 1] : 0;
}

name_id catalog_name(catalog *known, span text, error *err)
{
    name_id name = names_find(&known->names, text);
    if (name || !text_check_name(text, "the name", err))
        return name;
    size_t count = (size_t)known->tags.count + 1;
    if (count > LIMIT_WORLD_NAMES)
        return FAIL(err, ERROR_LIMIT, "the world is at its limit of %d names", LIMIT_WORLD_NAMES);
    if (ARRAY_RESERVE(known->tags, count) && map_reserve(&known->tag_by_hash, count))
        name = names_intern(&known->names, text);
    if (!name)
        return FAIL_MEMORY(err);
    uint64_t key;
    name_id tag = probe_tag(known, text, &key);
    if (!tag)
        map_put(&known->tag_by_hash, key, name);
    known->tags.items[known->tags.count++] = tag ? tag : name;
    return name;
}

static const char *keep(catalog *known, const char *text)
{
    return arena_text(&known->storage, text, strlen(text));
}

uint32_t catalog_add_node(catalog *known, uint64_t identity, const catalog_node *node)
{
    uint32_t number = map_get(&known->node_by_hash, identity);
    if (number != MAP_MISSING)
        return number;
    catalog_node kept = {keep(known, node->name), node->type, node->parent, keep(known, node->params), identity};
    if (!kept.name || !kept.params || !map_reserve(&known->node_by_hash, (size_t)known->nodes.count + 1) ||
        !ARRAY_PUSH(known->nodes, kept))
        return 0;
    map_put(&known->node_by_hash, identity, known->nodes.count);
    return known->nodes.count;
}

static uint64_t value_hash(uint64_t hash, const key_value *value)
{
    if (value->cleared)
        return hash;
    bool has_three = value->type == KEY_VECTOR || value->type == KEY_ROTATOR;
    hash = hash_add_span(hash, (span){(const char *)&value->vector, has_three ? sizeof(vec3) : sizeof(int32_t)});
    return hash_add_span(hash, value->text);
}

static uint64_t layout_hash(const tree_def *tree)
{
    uint64_t hash = hash_add_span(0, span_of(tree->name));
    for (const key_def *key = tree->keys; key < tree->keys + tree->key_count; key++) {
        hash = value_hash(hash_add_span(hash_add(hash, key->type), span_of(key->name)), &key->initial);
        for (uint32_t i = 0; i < key->values.count; i++)
            hash = hash_add_span(hash, span_of(key->values.items[i]));
    }
    return hash;
}

static bool keep_key(catalog *known, const key_def *key, catalog_key *kept, error *err)
{
    *kept = (catalog_key){catalog_name(known, span_of(key->name), err), key->type, key->values, key->initial};
    if (!kept->name)
        return false;
    kept->initial.type = key->type;
    kept->initial.text.bytes = arena_text(&known->storage, key->initial.text.bytes, key->initial.text.size);
    kept->values.items = arena_alloc(&known->storage, key->values.count, sizeof(char *));
    bool whole = kept->initial.text.bytes && kept->values.items;
    for (uint32_t i = 0; whole && i < key->values.count; i++) {
        kept->values.items[i] = keep(known, key->values.items[i]);
        whole = kept->values.items[i];
    }
    return whole || FAIL_MEMORY(err);
}

/* A layout that was read from a file brought its identity along, so that proves nothing about its contents. */
static bool is_layout_of(const catalog *known, const catalog_layout *layout, const tree_def *tree)
{
    bool same =
        layout->key_count == tree->key_count && strcmp(names_text(&known->names, layout->tree), tree->name) == 0;
    for (uint32_t i = 0; same && i < tree->key_count; i++) {
        const catalog_key *kept = &layout->keys[i];
        const key_def *key = &tree->keys[i];
        same = kept->type == key->type && kept->values.count == key->values.count &&
               strcmp(names_text(&known->names, kept->name), key->name) == 0;
        for (uint32_t value = 0; same && value < key->values.count; value++)
            same = strcmp(kept->values.items[value], key->values.items[value]) == 0;
    }
    return same;
}

uint32_t catalog_add_layout(catalog *known, const tree_def *tree, error *err)
{
    uint64_t hash = layout_hash(tree);
    uint32_t number = map_get(&known->layout_by_hash, hash);
    if (number != MAP_MISSING && !is_layout_of(known, &known->layouts.items[number - 1], tree))
        return FAIL(err, ERROR_DAMAGED, "the stored list of the keys of tree %s is damaged", tree->name);
    if (number != MAP_MISSING)
        return number;
    catalog_key *keys = arena_alloc(&known->storage, tree->key_count, sizeof *keys);
    if (!keys)
        return FAIL_MEMORY(err);
    catalog_layout layout = {catalog_name(known, span_of(tree->name), err), keys, tree->key_count, hash};
    if (!layout.tree)
        return 0;
    for (uint32_t i = 0; i < tree->key_count; i++)
        if (!keep_key(known, &tree->keys[i], &keys[i], err))
            return 0;
    return catalog_put_layout(known, layout, err);
}

uint32_t catalog_put_layout(catalog *known, catalog_layout layout, error *err)
{
    if (!map_reserve(&known->layout_by_hash, (size_t)known->layouts.count + 1) || !ARRAY_PUSH(known->layouts, layout))
        return FAIL_MEMORY(err);
    map_put(&known->layout_by_hash, layout.identity, known->layouts.count);
    return known->layouts.count;
}

uint64_t catalog_node_content(const catalog *known, uint32_t node)
{
    if (!node || node > known->nodes.count)
        return 0;
    const catalog_node *found = &known->nodes.items[node - 1];
    return hash_add_span(hash_add_span(0, span_of(found->name)), span_of(found->params));
}

void catalog_free(catalog *known)
{
    names_free(&known->names);
    ARRAY_FREE(known->nodes);
    ARRAY_FREE(known->layouts);
    ARRAY_FREE(known->tags);
    map_free(&known->tag_by_hash);
    map_free(&known->node_by_hash);
    map_free(&known->layout_by_hash);
    arena_free(&known->storage);
}
