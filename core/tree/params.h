/* The parameters of nodes, decorators and services. A type's row (node_type.h) says which fields it uses. */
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
    float value; /* Centimetres (in a program: the world's unit), degrees or a count. */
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

enum { LOGIC_AND, LOGIC_OR, LOGIC_NOT };
enum { FINISH_IMMEDIATE, FINISH_DELAYED };
enum { NOTIFY_ON_RESULT_CHANGE, NOTIFY_ON_VALUE_CHANGE };
enum { MATCH_ANY, MATCH_ALL };
enum { STARTS_ON_EXIT, STARTS_ON_ENTER };
enum { RESTARTS_ON_ACTIVATION, RESTARTS_ON_ENTER };
enum { DISTANCE_3D, DISTANCE_2D, DISTANCE_VERTICAL };
enum { AXIS_INITIAL, AXIS_FORWARD };

/* Defaults are filled in. A field that the type does not use is zero; an optional key that is absent is KEY_NONE. */
typedef struct node_params {
    key_index key, key_a, key_b, from, origin, direction, observed;
    uint8_t aborts; /* abort_mode; an operand's is already inherited (B44). */
    uint8_t op;     /* key_op, for `blackboard`, `conditional_loop` and `compare_keys`. */
    uint8_t logic;  /* The `op` of `composite`. */
    uint8_t result, finish_mode, notify, match, starts, restarts, distance, axis, query;
    bool invert, scoped, ignore_restart_self, latent_abort, add_to_existing, activates, infinite, path_based;
    bool only_on_key_change, tick_on_search_start, restart_timer;
    bool allow_partial_path, track_moving_goal, observe_key, include_agent_radius, include_goal_radius;
    event_set events;
    time_param duration; /* Also `interval`, `limit` and `timeout`. */
    time_param deviation;
    number_param radius, half_angle, count;
    key_value value;     /* Of the type of `key`. */
    const char *handler; /* `action`, `condition` or `service`. */
    const char *tree;    /* Also the `default` of `run_behavior_dynamic`; NULL for none. */
    const char *tag, *filter, *class_name;
    const char *game_params; /* `params` as a compact JSON object; NULL if empty. */
    text_list tags;
    key_list keys;
    key_list referred; /* The keys that `game_params` refers to, each once. Only the reader fills this in. */
} node_params;

#endif
