#include "core/tree/def.h"

#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/base/text.h"

void tree_def_free(tree_def *tree)
{
    if (tree)
        arena_free(&tree->storage);
    free(tree);
}

key_index tree_find_key(const tree_def *tree, span name)
{
    for (uint32_t i = 0; i < tree->key_count; i++)
        if (text_equal(span_of(tree->keys[i].name), name))
            return (key_index)i;
    return KEY_NONE;
}

const tree_def *tree_set_find(tree_set set, const char *name)
{
    /* A revision's trees are in order of name. In any other set, halving may miss. */
    for (uint32_t low = 0, high = set.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        int order = strcmp(set.trees[middle]->name, name);
        if (order == 0)
            return set.trees[middle];
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (uint32_t i = 0; i < set.count; i++)
        if (strcmp(set.trees[i]->name, name) == 0)
            return set.trees[i];
    return NULL;
}

static void walk(const node_def *node, const node_def *parent, node_visitor *visit, void *context)
{
    visit(node, parent, context);
    const node_def_list lists[] = {node->decorators, node->services, node->children};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (uint32_t i = 0; i < lists[list].count; i++)
            walk(&lists[list].items[i], node, visit, context);
}

void node_def_walk(const node_def *node, node_visitor *visit, void *context)
{
    walk(node, NULL, visit, context);
}

bool enum_find_word(text_list values, span word, uint32_t *position)
{
    for (uint32_t i = 0; i < values.count; i++) {
        if (text_equal(span_of(values.items[i]), word)) {
            *position = i;
            return true;
        }
    }
    return false;
}

bool key_types_match(const key_def *a, const key_def *b)
{
    if (a->type != b->type || a->values.count != b->values.count)
        return false;
    for (uint32_t i = 0; i < a->values.count; i++)
        if (strcmp(a->values.items[i], b->values.items[i]) != 0)
            return false;
    return true;
}

/* A tree's keys by name, without allocating. Each slot holds a position plus one. */
typedef struct key_finder {
    const tree_def *tree;
    uint16_t slots[2 * LIMIT_TREE_KEYS];
} key_finder;

static uint16_t *key_slot(key_finder *finder, const char *name)
{
    for (uint64_t at = hash_add_span(0, span_of(name));; at++) {
        uint16_t *slot = &finder->slots[at % COUNT_OF(finder->slots)];
        if (!*slot || strcmp(finder->tree->keys[*slot - 1].name, name) == 0)
            return slot;
    }
}

bool tree_keys_fit(const tree_def *top, const tree_def *subtree, error *err)
{
    if (top->key_count > LIMIT_TREE_KEYS + 1)
        return FAIL(err, ERROR_LIMIT, "tree '%s' has more keys than the limit of %d", top->name, LIMIT_TREE_KEYS);
    key_finder finder = {.tree = top};
    for (uint32_t i = 0; i < top->key_count; i++)
        *key_slot(&finder, top->keys[i].name) = (uint16_t)(i + 1);
    for (uint32_t i = 0; i < subtree->key_count; i++) {
        const key_def *wanted = &subtree->keys[i];
        uint16_t slot = *key_slot(&finder, wanted->name);
        if (!slot)
            return FAIL(err, ERROR_DOCUMENT, "tree '%s' must declare key '%s' (%s), which its subtree '%s' has",
                        top->name, wanted->name, key_type_names[wanted->type], subtree->name);
        const key_def *own = &top->keys[slot - 1];
        if (own->type != wanted->type)
            return FAIL(err, ERROR_DOCUMENT, "key '%s' is %s in tree '%s' but %s in its subtree '%s'", own->name,
                        key_type_names[own->type], top->name, key_type_names[wanted->type], subtree->name);
        if (!key_types_match(own, wanted))
            return FAIL(err, ERROR_DOCUMENT, "enum '%s' has other values in tree '%s' than in its subtree '%s'",
                        own->name, top->name, subtree->name);
        if (wanted->shared != SCOPE_ACTOR && own->shared != wanted->shared)
            return FAIL(err, ERROR_DOCUMENT, "key '%s' of tree '%s' needs 'shared: %s', as in its subtree '%s'",
                        own->name, top->name, share_scope_names[wanted->shared], subtree->name);
    }
    return true;
}
