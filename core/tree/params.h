/* The values of a node's parameters. A node has one for each parameter in its type's row (node_type.h), and the row
 * says which member of the union it uses. */
#ifndef CORE_TREE_PARAMS_H
#define CORE_TREE_PARAMS_H

#include "core/base/terms.h"

/* A position in a tree's keys. */
typedef uint16_t key_index;
enum { KEY_SELF = 0, KEY_NONE = UINT16_MAX };

/* With a `key` (int or float), the amount is read from there each time that it is used. */
typedef struct time_param {
    int64_t micros;
    key_index key;
} time_param;

typedef struct number_param {
    float value; /* Centimetres (in a flat tree: the world's unit), degrees or a count. */
    key_index key;
} number_param;

typedef struct text_list {
    const char **items;
    uint32_t count;
} text_list;

typedef struct key_list {
    key_index *items;
    uint32_t count;
} key_list;

/* One bit for each event_kind (B57). */
typedef struct event_set {
    uint16_t generic, ai;
} event_set;

typedef enum abort_mode { ABORTS_NONE = 0, ABORTS_SELF = 1, ABORTS_LOWER_PRIORITY = 2, ABORTS_BOTH = 3 } abort_mode;

typedef enum key_op {
    OP_IS_SET,
    OP_IS_NOT_SET,
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS,
    OP_LESS_OR_EQUAL,
    OP_GREATER,
    OP_GREATER_OR_EQUAL,
    OP_CONTAINS,
    OP_NOT_CONTAINS,
} key_op;

/* The `params` that a node hands to the game. */
typedef struct game_params {
    const char *json;  /* A compact JSON object; NULL if it is empty. */
    key_list referred; /* The keys that it refers to, each once. Only the document reader fills this in. */
} game_params;

typedef struct node_def_list {
    struct node_def *items;
    uint32_t count;
} node_def_list;

typedef union param_value {
    bool flag;
    uint8_t choice; /* A position in the row's list of words. */
    time_param time;
    number_param number;
    key_index key; /* KEY_NONE for an optional key that is absent. */
    key_list keys;
    key_value value;  /* Of the type of the node's `key`. */
    const char *name; /* NULL for an optional name that is absent. */
    text_list tags;
    event_set events;
    game_params game;
    node_def_list parts;
} param_value;

#endif
