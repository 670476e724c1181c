/* Each type of node, decorator and service, described once. The rows drive the loader, the writer, the JSON Schema,
 * the importer and the compiler. */
#ifndef CORE_TREE_NODE_TYPE_H
#define CORE_TREE_NODE_TYPE_H

#include "core/tree/params.h"

typedef enum node_kind {
    NODE_SELECTOR,
    NODE_SEQUENCE,
    NODE_SIMPLE_PARALLEL,

    TASK_ACTION,
    TASK_WAIT,
    TASK_WAIT_BLACKBOARD_TIME,
    TASK_FINISH_WITH_RESULT,
    TASK_SET_KEY,
    TASK_SET_TAG_COOLDOWN,
    TASK_RUN_BEHAVIOR,
    TASK_RUN_BEHAVIOR_DYNAMIC,
    TASK_MOVE_TO,

    DECORATOR_BLACKBOARD,
    DECORATOR_CHECK_TAGS,
    DECORATOR_COMPARE_KEYS,
    DECORATOR_COMPOSITE,
    DECORATOR_CONDITIONAL_LOOP,
    DECORATOR_CONE_CHECK,
    DECORATOR_COOLDOWN,
    DECORATOR_DOES_PATH_EXIST,
    DECORATOR_FORCE_SUCCESS,
    DECORATOR_IS_AT_LOCATION,
    DECORATOR_IS_OF_CLASS,
    DECORATOR_KEEP_IN_CONE,
    DECORATOR_LOOP,
    DECORATOR_SET_TAG_COOLDOWN,
    DECORATOR_TAG_COOLDOWN,
    DECORATOR_TIME_LIMIT,
    DECORATOR_CUSTOM,

    SERVICE_CUSTOM,
    NODE_KIND_COUNT
} node_kind;

typedef enum node_role { ROLE_COMPOSITE, ROLE_TASK, ROLE_DECORATOR, ROLE_SERVICE } node_role;

/* With the C type of the field in node_params. */
typedef enum param_kind {
    PARAM_BOOL,     /* bool */
    PARAM_CHOICE,   /* uint8_t */
    PARAM_TIME,     /* time_param */
    PARAM_LENGTH,   /* number_param */
    PARAM_ANGLE,    /* number_param */
    PARAM_COUNT,    /* number_param */
    PARAM_KEY,      /* key_index */
    PARAM_KEYS,     /* key_list */
    PARAM_VALUE,    /* key_value */
    PARAM_NAME,     /* const char * */
    PARAM_TAGS,     /* text_list */
    PARAM_EVENTS,   /* event_set */
    PARAM_GAME_MAP, /* const char * */
} param_kind;

typedef struct param_info {
    const char *name;
    const char *fallback; /* The default as a document would spell it; NULL if there is none or it depends on a key. */
    const char *const *choices; /* PARAM_CHOICE: the names by value, ended by NULL. */
    const char *unreal;         /* The property's name in an Unreal asset; NULL if the parameter is Copse's own. */
    const char *about;
    param_kind kind;
    uint32_t permitted; /* A bit for each permitted choice, key_type or event_kind. */
    uint16_t offset;    /* In node_params. */
    bool required;
    bool may_be_negative; /* PARAM_TIME: any negative time means "none", and is held as the default. */
} param_info;

typedef struct node_type {
    node_kind kind;
    node_role role;
    const char *name;
    const char *unreal; /* The engine's class. */
    const char *about;
    const param_info *params; /* All but `type`, `name`, `children`, `of`, `decorators` and `services`. */
    uint32_t param_count;
    /* A bit for each abort_mode that a decorator permits, or a composite for its children (B24). */
    uint8_t abort_modes;
    bool can_be_operand;
} node_type;

extern const node_type node_types[NODE_KIND_COUNT];

/* As documents spell them, by value. Each list ends with NULL. */
extern const char *const abort_mode_names[], *const key_op_names[];

/* Ignores ASCII case. Composites and tasks are found under either role. NULL if there is none. */
const node_type *node_type_find(node_role role, span name);
const param_info *node_type_param(const node_type *type, const char *name);

/* A bit for each key_op that tests a key of this type (B40), and the one that is the default. */
uint32_t key_type_ops(key_type type);
key_op key_type_default_op(key_type type);

/* Overwrites `params` with the type's defaults. Required keys are KEY_NONE. What depends on the key's type is the
 * caller's to fill in: `op` of `blackboard` and `conditional_loop`, and `value.type` (the value starts cleared). */
void node_params_default(const node_type *type, node_params *params);

/* The mode of a decorator whose document gives none. `inherited` is that of the composite that holds it, or
 * ABORTS_NONE (B44). */
abort_mode node_type_default_aborts(const node_type *type, abort_mode inherited);

/* As documents spell them: "composite", "task", "decorator", "service". */
extern const char *const node_role_names[];

enum { ANGLE_MOST_DEGREES = 180, COUNT_MOST = 255, CENTIMETRES_PER_METRE = 100 };

static inline bool has_bit(uint32_t set, unsigned bit)
{
    return bit < 32 && (set >> bit & 1);
}

static inline void *param_field(const node_params *params, const param_info *info)
{
    return (char *)params + info->offset;
}

#endif
