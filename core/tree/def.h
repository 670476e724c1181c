/* A tree as its document defines it: checked, with defaults filled in, and not yet joined to its subtrees. */
#ifndef CORE_TREE_DEF_H
#define CORE_TREE_DEF_H

#include "core/base/arena.h"
#include "core/base/report.h"
#include "core/tree/node_type.h"

enum { LIMIT_ENUM_VALUES = 1024 };

typedef struct key_def {
    const char *name;
    key_type type;
    text_list values;  /* Of an enum. */
    key_value initial; /* `cleared` without a default. */
    share_scope shared;
    source_place place;
} key_def;

/* A node, a decorator or a service. */
typedef struct node_def {
    const node_type *type;
    const char *name;       /* Never NULL: the default is filled in. */
    param_value *params;    /* One for each of the type's, with defaults filled in. See node_params.h. */
    node_def_list children; /* Of a composite decorator: its operands. */
    node_def_list decorators, services;
    source_place place;
} node_def;

typedef struct tree_def {
    const char *name;
    length_unit unit; /* That of the document. Lengths in parameters are centimetres either way. */
    key_def *keys;    /* SelfActor comes first. */
    uint32_t key_count;
    bool allows_unused_keys;
    node_def root;
    source_place place;
    arena storage; /* Holds all that the tree points to. */
} tree_def;

/* Trees that may call each other. Borrowed. */
typedef struct tree_set {
    const tree_def *const *trees;
    uint32_t count;
} tree_set;

/* Frees a tree_def that was allocated with malloc. Accepts NULL. */
void tree_def_free(tree_def *tree);
/* KEY_NONE if there is none. */
key_index tree_find_key(const tree_def *tree, span name);
const tree_def *tree_set_find(tree_set set, const char *name);

/* Calls `visit` for `node` and all below it, in priority order but for `node` coming before its decorators. `parent` is
 * what holds the node: NULL for the first, a composite decorator for an operand. */
typedef void node_visitor(const node_def *node, const node_def *parent, void *context);
void node_def_walk(const node_def *node, node_visitor *visit, void *context);

/* Finds a word among an enum's values. False if it is none of them, which leaves `*position` as it was. */
bool enum_find_word(text_list values, span word, uint32_t *position);
/* The same type, and for enums the same values in the same order. */
bool key_types_match(const key_def *a, const key_def *b);

/* Whether `top` declares every key of `subtree` alike, so that it can run it. */
bool tree_keys_fit(const tree_def *top, const tree_def *subtree, error *err);
#endif
