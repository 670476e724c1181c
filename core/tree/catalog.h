/* What a world's clients refer to by number: names, nodes and blackboard layouts. Each counts from 1. Nothing is ever
 * removed, so a number keeps its meaning across reloads. A zeroed catalog is empty. */
#ifndef CORE_TREE_CATALOG_H
#define CORE_TREE_CATALOG_H

#include "core/base/names.h"
#include "core/tree/def.h"

/* A node, decorator or service at one place, with one set of parameters. */
typedef struct catalog_node {
    const char *name;
    const node_type *type;
    uint32_t parent;    /* A lower number; 0 for a top root. */
    const char *params; /* A JSON object. The keys that it refers to are in `names`. */
    uint64_t identity;  /* The hash by which the catalog finds it again. */
} catalog_node;

typedef struct catalog_key {
    name_id name;
    key_type type;
    text_list values;  /* Of an enum. */
    key_value initial; /* An actor key's default is only a name here. */
} catalog_key;

typedef struct catalog_layout {
    name_id tree;
    const catalog_key *keys; /* SelfActor comes first. */
    uint32_t key_count;
    uint64_t identity;
} catalog_layout;

typedef struct catalog {
    name_table names;
    ARRAY(catalog_node) nodes;     /* Number n is at n - 1. */
    ARRAY(catalog_layout) layouts; /* Likewise. */

    ARRAY(name_id) tags; /* For each name, the first that is spelt alike but for case. */
    map tag_by_hash, node_by_hash, layout_by_hash;
    arena storage;
} catalog;

/* These return 0 on failure. */
name_id catalog_name(catalog *known, span text, error *err);
uint32_t catalog_add_node(catalog *known, uint64_t identity, const catalog_node *node);
uint32_t catalog_add_layout(catalog *known, const tree_def *tree, error *err);

/* The same for a layout that is made already. Its keys and their texts lie in the catalog's storage. */
uint32_t catalog_put_layout(catalog *known, catalog_layout layout, error *err);

/* Tags ignore case (B53): the one name that stands for all of its spellings. 0 if there is none. */
name_id catalog_tag(const catalog *known, name_id name);
name_id catalog_find_tag(const catalog *known, span text);

/* A hash of the node's name and parameters, which an edit elsewhere in its tree leaves alone. 0 for an unknown number.
 */
uint64_t catalog_node_content(const catalog *known, uint32_t node);

void catalog_free(catalog *known);

#endif
