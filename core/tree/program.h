/* A tree compiled for one world: flat, with its subtrees expanded, and shared by all the agents that run it.
 *
 * Nodes, and separately attachments (decorators and services), are numbered in priority order (B10), so a branch is a
 * range of each. A program also fixes where an agent's state lies in its state.
 *
 * A dynamic subtree task has a child for its default and for each tree bound to its tag. An agent that is given
 * another tree moves to a program with other bindings, so the engine never sees more than one flat tree. */
#ifndef CORE_TREE_PROGRAM_H
#define CORE_TREE_PROGRAM_H

#include "core/tree/catalog.h"
#include "core/tree/cone_angle.h"

typedef uint16_t node_index, attachment_index;
enum { NO_NODE = UINT16_MAX, NO_ATTACHMENT = UINT16_MAX, ROOT_NODE = 0, MOST_STATE_WORDS = 3 };

struct agent_context;

typedef struct program_node {
    uint8_t kind;  /* node_kind */
    uint8_t depth; /* 0 at the top root. */
    uint8_t lane;  /* How many backgrounds it is in. Tasks that run at the same time have different lanes. */
    bool is_task, is_main, is_background, runs_subtree;
    bool ends_branch;    /* Leaving it ends everything below it (B22). */
    bool forces_success; /* B45 */
    node_index parent, end;
    node_index subtree; /* The root that a subtree task starts, or NO_NODE. */
    attachment_index first_attachment, first_service, own_end, branch_end;
    uint32_t tag_offset; /* Of the cooldown that it sets. */
    uint32_t handle;     /* In the catalog. */
    name_id name;        /* As events give it. */
    const node_params *params;
    const struct task_behaviour *behaviour; /* The engine's, for a task, */
    bool by_game, progresses, schedules;    /* and what every visit asks of it. */
} program_node;

/* The whole numbers from `first` to `first + span`, which may wrap around. */
typedef struct number_range {
    uint32_t first, span;
} number_range;

struct attachment {
    uint8_t kind;   /* node_kind */
    uint8_t aborts; /* abort_mode */
    uint8_t words;  /* 64-bit words of state, all 0 at first. */
    bool inverts;   /* Its condition (B36). */
    uint8_t key_type;
    node_index node;
    attachment_index index;
    attachment_index outermost,
        end;              /* The composite decorator that holds it, or itself; the attachment after its operands. */
    uint16_t sent[2];     /* A bit for each event_kind that it sends, without and with a controller (B57). */
    uint16_t mark_offset; /* Of the word that holds its mark. */
    uint64_t bit;         /* Its own, in that word and in any set of attachments. */
    uint32_t state_offset;
    uint32_t key_offset;                     /* With `key_type`: of the `key` that it tests, or a cone's `observed`. */
    uint32_t tag_offset;                     /* Of the cooldown that it tests or sets. */
    uint32_t published_offset, asked_offset; /* Of a custom decorator: a `result` byte each. */
    uint32_t handle;
    name_id name, class_name;
    union {
        cone_angle cone;
        number_range passing; /* The engine's, for a test of a whole number. */
    };
    const node_params *params;
    const struct attachment_behaviour *behaviour; /* The engine's, and copies of its busiest hooks. */
    bool (*holds)(struct agent_context *agent, const struct attachment *attachment);
    void (*update)(struct agent_context *agent, const struct attachment *attachment, int64_t elapsed);
    void (*schedule)(struct agent_context *agent, const struct attachment *attachment);
    void (*activate)(struct agent_context *agent, const struct attachment *attachment);
    void (*deactivate)(struct agent_context *agent, const struct attachment *attachment);
};

/* What ticks never read. */
typedef struct node_label {
    uint64_t id;        /* From the names on the way down, so edits elsewhere leave it alone. */
    uint64_t signature; /* An attachment's parameters; for a node, all that the way down to it depends on. */
    const char *name;
    name_id tree;
    name_id tag;     /* Of a dynamic subtree task. */
    bool in_dynamic; /* Below one. */
} node_label;

typedef struct program_key {
    uint32_t offset;
    key_type type;
    uint32_t first_observer, end_observer; /* In `key_observers`. */
    const char *name;
} program_key;

/* A tag cooldown (int64_t: its end plus 1, or 0 if never set) or a condition's published answer (a `result` byte). */
typedef struct named_field {
    name_id name;
    const char *text;
    uint32_t offset;
} named_field;

/* What one name means in a program. An offset of 0: no such slot. */
typedef struct name_use {
    name_id name;
    key_index key;
    uint8_t written_type; /* Of the key, if it can be written; otherwise KEY_TYPE_COUNT. */
    uint32_t tag_offset, published_offset;
} name_use;

typedef struct subtree_binding {
    name_id tag, tree;
    bool given; /* Otherwise it is there only because it still runs. */
    const char *tag_text, *tree_text;
} subtree_binding;

/* The engine's own parts of an agent's state, in bytes: each a multiple of 8. The header starts with the agent's own
 * actor, which serves as SelfActor. */
typedef struct state_sizes {
    uint32_t header, lane, move_state;
} state_sizes;

struct program {
    const program_node *nodes;
    const struct attachment *attachments;
    const program_key *keys;
    const attachment_index *key_observers;
    const uint64_t *polled; /* The attachments that have updates (B26, B63). */
    const uint64_t *services;
    const uint64_t *noticed; /* The attachments whose activation or deactivation may do more than set their bit. */
    uint32_t node_count, attachment_count, key_count, lane_count;
    uint32_t attachment_words; /* In a set of attachments. */
    bool has_checks;           /* It has a custom decorator. */
    bool keys_end_polls;       /* A change of a key can deactivate a custom observer (B25). */

    /* An agent's state: the header; the active attachments; a mark for each attachment; lanes; attachments' words and
     * tag cooldowns; and from `search_bytes` on what no search changes: moves (if `moves_offset` is not 0), keys and
     * answers. */
    uint32_t marks_offset, lanes_offset, search_bytes, moves_offset, state_bytes;

    uint32_t target_offsets[3], target_count; /* The first few actor keys, whose actors are worth prefetching. */
    bool reads_heights;                       /* Then so are those. */
    bool reads_more;                          /* Than the horizontal position of the first. */

    const name_use *uses;
    uint32_t use_mask;
    const named_field *tags, *conditions;
    uint32_t tag_count, condition_count;

    const node_label *node_labels, *attachment_labels;
    map node_by_id, attachment_by_id;
    const char *tree_text;
    uint32_t layout_number;
    catalog_layout layout;
    const subtree_binding *bindings;
    uint32_t binding_count;
    uint64_t digest; /* Equal for programs that behave alike. */
    arena storage;
};

typedef struct program_def {
    tree_set trees; /* Checked by tree_set_check. The program keeps no pointer into them. */
    const tree_def *top;
    const subtree_binding *bindings; /* Their trees exist and fit; the texts are the catalog's. */
    uint32_t binding_count;
    length_unit unit;
    state_sizes sizes;
    /* For a program that is to run: these fill in the engine's fields, once all others are set. */
    void (*prepare_node)(program_node *node);
    void (*prepare_attachment)(struct attachment *attachment);
} program_def;

/* The program points into the catalog. */
struct program *program_compile(const program_def *def, catalog *known, error *err);
void program_free(struct program *compiled);

/* Never NULL: an unused name has no key and no slots. */
static inline const name_use *program_use(const struct program *compiled, name_id name)
{
    uint32_t at = name & compiled->use_mask;
    while (compiled->uses[at].name != name && compiled->uses[at].name)
        at = (at + 1) & compiled->use_mask;
    return &compiled->uses[at];
}

/* Whether `inner`, which may be NO_NODE, is in the branch of `outer`. */
static inline bool program_contains(const struct program *compiled, node_index outer, node_index inner)
{
    return inner >= outer && inner < compiled->nodes[outer].end;
}

static inline bool key_holds_text(key_type type)
{
    return type == KEY_NAME || type == KEY_STRING || type == KEY_CLASS;
}

/* In an agent's state, where a text is an offset into pooled memory. */
static inline uint32_t key_bytes(key_type type)
{
    return type == KEY_VECTOR || type == KEY_ROTATOR ? sizeof(vec3) : type == KEY_ACTOR ? sizeof(actor_ref) : 4;
}

#endif
