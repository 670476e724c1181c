/* Compiling makes a flat tree of a top tree and all the subtrees that it can run, for one world.
 *
 * Nodes, and separately attachments (decorators and services), are numbered in priority order (B10), so a branch is a
 * range of each. A dynamic subtree task has a child for its default and for each tree that is bound to its tag, so
 * other bindings make another flat tree. */
#ifndef CORE_TREE_COMPILE_H
#define CORE_TREE_COMPILE_H

#include "core/tree/catalog.h"
#include "core/tree/outline.h"

typedef uint16_t node_index, attachment_index;
enum { NO_NODE = UINT16_MAX, NO_ATTACHMENT = UINT16_MAX, ROOT_NODE = 0 };

/* What a node or attachment is, and what it is known by. */
typedef struct node_label {
    /* Its type and parameters alone, with the keys of the top tree and lengths in the world's unit. */
    const node_def *def;
    uint64_t id;        /* Stored. It comes from the names on the way down, and from the order of namesakes. */
    uint64_t signature; /* Stored. An attachment's parameters; for a node, all that the way down to it depends on. */
    const char *name;
    uint32_t handle;    /* In the catalog. */
    name_id event_name; /* That of its handler, or else of its type. */
    name_id tree;
    name_id tag;     /* Of a dynamic subtree task. */
    bool in_dynamic; /* It lies below such a task. */
} node_label;

typedef struct flat_node {
    uint8_t depth; /* 0 at the top root. */
    uint8_t lane;  /* How many backgrounds it is in. Tasks that run at the same time have different lanes. */
    bool is_main, is_background;
    node_index parent, end;
    node_index subtree; /* The root that a subtree task starts, or NO_NODE. */
    /* Its decorators begin at the first, its services at the second, and those of the nodes below it at the third. */
    attachment_index first_attachment, first_service, own_end, branch_end;
} flat_node;

typedef struct flat_attachment {
    node_index node;
    attachment_index outermost; /* The outermost composite decorator that holds it, or itself. */
    attachment_index end;       /* The attachment after its operands. */
} flat_attachment;

typedef struct subtree_binding {
    name_id tag, tree;
    bool given; /* By the game. Otherwise it is there only because it still runs. */
    const char *tag_text, *tree_text;
} subtree_binding;

/* It points into the catalog, and into nothing that it was compiled from. A zeroed one is empty. */
typedef struct flat_tree {
    const char *name; /* Of the top tree. */
    ARRAY(flat_node) nodes;
    ARRAY(flat_attachment) attachments;
    ARRAY(node_label) node_labels, attachment_labels;
    map node_by_id, attachment_by_id;
    tree_outline outline;
    uint32_t layout_number; /* In the catalog. */
    catalog_layout layout;
    const share_scope *key_scopes; /* For each key of the layout. */
    const subtree_binding *bindings;
    uint32_t binding_count;
    uint64_t digest; /* Equal for flat trees that behave alike. */
    arena storage;
} flat_tree;

typedef struct compile_source {
    tree_set trees; /* Checked by tree_set_check. */
    const tree_def *top;
    const subtree_binding *bindings; /* Their trees exist and fit; the texts are the catalog's. */
    uint32_t binding_count;
    length_unit unit;
} compile_source;

/* Fills a zeroed flat tree, which must be freed after a failure too. */
bool tree_compile(const compile_source *source, catalog *known, flat_tree *flat, error *err);
void flat_tree_free(flat_tree *flat);

#endif
