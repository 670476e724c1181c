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
    source_place place;
} key_def;

typedef struct node_def_list {
    struct node_def *items;
    uint32_t count;
} node_def_list;

/* A node, a decorator or a service. */
typedef struct node_def {
    const node_type *type;
    const char *name; /* Never NULL: the default is filled in. */
    node_params params;
    node_def_list children; /* Of a composite decorator: its operands. */
    node_def_list decorators, services;
    source_place place;
} node_def;

typedef struct tree_def {
    const char *name;
    length_unit unit; /* That of the document. Lengths in node_params are centimetres either way. */
    key_def *keys;    /* SelfActor comes first. */
    uint32_t key_count;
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

/* The name of a node whose document gives none. */
const char *node_default_name(const node_def *node);

/* What the node's parameters would be if its document gave only its `key`. For `inherited`, see
 * node_type_default_aborts. */
void node_implied_params(const tree_def *tree, const node_def *node, abort_mode inherited, node_params *implied);
/* Whether a document may leave the parameter out. */
bool node_param_is_implied(const node_def *node, const param_info *info, const node_params *implied);

/* Calls `visit` for `node` and all below it, in priority order but for `node` coming before its decorators. `parent` is
 * what holds the node: NULL for the first, a composite decorator for an operand. */
typedef void node_visitor(const node_def *node, const node_def *parent, void *context);
void node_def_walk(const node_def *node, node_visitor *visit, void *context);

/* The same type, and for enums the same values in the same order. */
bool key_types_match(const key_def *a, const key_def *b);

/* Covers the type and every parameter, with keys by name and type and enums by their value's name; not the name or
 * anything below. It is stored with running agents, so parameters at their defaults must not count: a later release may
 * add some. */
uint64_t node_def_signature(const tree_def *tree, const node_def *node);

/* Whether `top` declares every key of `subtree` alike, so that it can run it. */
bool tree_keys_fit(const tree_def *top, const tree_def *subtree, error *err);
/* Reports what only the set shows: repeated names, unknown or cyclic subtrees, keys that do not fit, root decorators
 * that a caller forbids (B74), and the limits with subtrees expanded. Keys are checked against each tree that no other
 * calls: one in the middle need not declare those of its subtrees, and then cannot be an agent's top tree. */
bool tree_set_check(tree_set set, report *found);

#endif
