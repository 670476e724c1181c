/* A node type is described once, by a row in types/. The rows drive the document reader and writer, the JSON Schema,
 * lint, drawings, the Unreal importer and the compiler. What a type does when it runs is not known here. */
#ifndef CORE_TREE_NODE_TYPE_H
#define CORE_TREE_NODE_TYPE_H

#include "core/tree/params.h"

struct node_def;
struct node_check;
struct node_facts;
struct node_lint;

/* Stored, as a part of each node's id. */
typedef enum node_role { ROLE_COMPOSITE, ROLE_TASK, ROLE_DECORATOR, ROLE_SERVICE } node_role;

/* Each with the member of param_value that holds it. */
typedef enum param_kind {
    PARAM_BOOL,     /* flag */
    PARAM_CHOICE,   /* choice */
    PARAM_TIME,     /* time */
    PARAM_LENGTH,   /* number */
    PARAM_ANGLE,    /* number */
    PARAM_COUNT,    /* number */
    PARAM_NUMBER,   /* number */
    PARAM_KEY,      /* key */
    PARAM_KEYS,     /* keys */
    PARAM_VALUE,    /* value */
    PARAM_NAME,     /* name */
    PARAM_TAGS,     /* tags */
    PARAM_EVENTS,   /* events */
    PARAM_GAME_MAP, /* game */
    PARAM_PARTS,    /* parts */
} param_kind;

/* What a PARAM_NAME is the name of. A type has at most one parameter for each. */
typedef enum name_target {
    NAMES_NOTHING,
    NAMES_HANDLER, /* An action, condition or service that the game implements. */
    NAMES_TREE,
    NAMES_SUBTREE_TAG,
    NAMES_COOLDOWN_TAG,
    NAMES_FILTER,
    NAMES_CLASS,
    NAMES_TOKEN, /* What agents claim (B85). */
} name_target;

/* A part is a map within a node that has parameters of its own, such as a query's test. Each kind has a row as a node
 * type has, and is held as a node_def. */
typedef struct part_set {
    const char *name;
    const struct node_type *types; /* Ended by a row without a name. If there is only one, a part gives no `type`. */
    uint32_t most;                 /* Of a list. With 0, the parameter is one part and not a list. */
} part_set;

typedef struct param_info {
    const char *name;
    const char *fallback; /* The default as a document would spell it; NULL if there is none or it depends on a key. */
    const char *const *choices; /* PARAM_CHOICE: the words by value, ended by NULL. */
    const char *unreal;         /* The property's name in an Unreal asset; NULL if the parameter is Copse's own. */
    const char *about;
    const char *replaced_by; /* Another parameter that is used in its place, if a document gives that. */
    double least, most;      /* PARAM_NUMBER */
    const part_set *parts;   /* PARAM_PARTS */
    param_kind kind;
    name_target names;
    uint32_t permitted; /* A bit for each permitted choice, key_type or event_kind. */
    bool required;
    bool is_whole;        /* PARAM_NUMBER */
    bool for_parent;      /* Only the node's parent reads it, so a change of it restarts nothing. */
    bool may_be_negative; /* PARAM_TIME: any negative time means "none", and is held as the default. */
    bool essential;       /* The node makes no sense without it, so a drawing shows it even at its default. */
} param_info;

typedef enum subtree_kind {
    SUBTREE_NONE,
    SUBTREE_STATIC, /* The task runs the tree that it names (B73). */
    SUBTREE_DYNAMIC /* It runs the tree that the game gives for its tag, or else the one that it names (B75). */
} subtree_kind;

typedef struct node_type {
    const char *name;
    const char *unreal; /* Its class in Unreal, or NULL. */
    const char *about;
    const param_info *params; /* All but `type`, `name`, `children`, `of`, `decorators` and `services`. */
    uint32_t param_count;
    node_role role;

    /* Of a composite. */
    result goes_on_after; /* The result of a child after which it tries another; RESULT_NONE if it never does. */
    bool order_varies;    /* The order of its children is not that of the document, and may differ between agents. */
    bool weighs_children; /* They may have a `weight`. */
    bool is_parallel;     /* It has a main task and a background (B68). */

    /* A bit for each abort_mode that a decorator permits, or that a composite permits on its children (B24). */
    uint8_t abort_modes;

    /* Of a task. */
    subtree_kind subtree;
    bool moves; /* It walks to a goal. The game reads its parameters as `params`, in case it finds paths itself. */

    /* Of a decorator. */
    bool is_condition;   /* It can refuse its node, and can be an operand (B44). */
    bool takes_operands; /* They are listed under `of`. */

    /* Of a query's test. */
    bool always_filters; /* It drops the items for which it has no value, whatever its limits. */

    /* The rules that its parameters alone do not express. Each may be NULL. type_rules.h has their arguments. */
    void (*check)(const struct node_check *check);
    const char *(*check_operands)(const struct node_def *node); /* Returns what is wrong with them, or NULL. */
    void (*tell_facts)(const struct node_def *node, struct node_facts *facts);
    void (*lint)(const struct node_lint *lint);
} node_type;

enum { NODE_MOST_PARAMS = 24, ANGLE_MOST_DEGREES = 180, COUNT_MOST = 255, CENTIMETRES_PER_METRE = 100 };

/* As documents spell them, by value. Each list ends with NULL. */
extern const char *const node_role_names[], *const abort_mode_names[], *const key_op_names[];

/* NULL if the type has no such parameter. */
const param_info *node_type_param(const node_type *type, const char *name);

/* A bit for each key_op that tests a key of this type (B40), and the one that is the default. */
uint32_t key_type_ops(key_type type);
key_op key_type_default_op(key_type type);

/* Whether it is the `op` of a test of the node's `key`, whose type decides the choices and the default. */
static inline bool param_is_key_test(const param_info *info)
{
    return info->choices == key_op_names && !info->fallback;
}

/* An amount without a default is infinite. A required key is KEY_NONE, and a PARAM_VALUE is cleared. What depends on
 * the type of the node's `key` is the caller's to fill in. */
param_value param_default(const param_info *info);

/* The mode of a decorator whose document gives none. `inherited` is that of the composite that holds it, or
 * ABORTS_NONE (B44). */
abort_mode node_type_default_aborts(const node_type *type, abort_mode inherited);

static inline bool parts_have_types(const part_set *set)
{
    return set->types[1].name;
}

static inline bool has_bit(uint32_t set, unsigned bit)
{
    return bit < 32 && (set >> bit & 1);
}

#define PARAMS_EACH(info, type)                                                                                        \
    for (const param_info *info = (type)->params; info && info < (type)->params + (type)->param_count; info++)

#endif
