/* A program is a flat tree (core/tree/compile.h) made ready to run, and is shared by all the agents that run it. It
 * gives each node its behaviour, and each part of an agent's state its offset.
 *
 * An agent that is given another dynamic subtree moves to another program, so the engine never sees more than one. */
#ifndef CORE_RUN_PROGRAM_PROGRAM_H
#define CORE_RUN_PROGRAM_PROGRAM_H

#include "core/base/key_conversion.h"
#include "core/run/program/sense_def.h"
#include "core/tree/compile.h"

enum { MOST_STATE_WORDS = 3 }; /* Of one attachment or composite. */

/* How long the state of an attachment or composite counts. Outside that time it is not stored. */
typedef enum state_lifetime {
    STATE_WHILE_ACTIVE,  /* While it is an active observer or service. */
    STATE_WHILE_ENTERED, /* Also while its node is entered. */
    STATE_SURVIVES,      /* Always (B79). While a dynamic subtree is replaced, only the first word and the mark do. */
} state_lifetime;

/* The 64-bit words of state that an attachment or composite has in each agent. They are all 0 at first. */
typedef struct state_field {
    uint32_t offset;
    uint8_t words;
    uint8_t lifetime; /* state_lifetime */
} state_field;

/* A composite or task. It repeats its flat_node, so that a search reads one array. */
typedef struct program_node {
    uint8_t depth, lane;
    bool is_task, is_main, is_background, runs_subtree;
    bool ends_branch;     /* Leaving it ends everything below it (B22). */
    bool forces_success;  /* B45 */
    bool by_game;         /* A task in which the game takes part, and for which it gets a run's token. */
    bool moves;           /* A task that has a move_state. */
    bool latent_abort;    /* B33 */
    bool is_durable;      /* Its start is flagged so. */
    bool ignores_restart; /* B35 */
    bool ends_with_main;  /* A parallel that does not let its background end its pass (B70). */
    bool choice_varies;   /* A composite whose hooks read the agent, so that the search cache must call them again. */
    node_index index, parent, end, subtree;
    attachment_index first_attachment, first_service, own_end, branch_end;
    state_field state;
    uint32_t handle;    /* In the catalog. */
    name_id name;       /* As events give it. */
    const void *params; /* Its type's own struct. */
    union {
        const struct task_behaviour *behaviour;
        const struct composite_behaviour *composite;
    };
} program_node;

/* A decorator or service. */
struct attachment {
    uint8_t aborts; /* abort_mode */
    bool inverts;   /* Its condition (B36). */
    bool is_service;
    bool notices_trial; /* It does, or one of its operands. */
    node_index node;
    attachment_index index, outermost, end;
    uint16_t sent[2];     /* A bit for each event_kind that it sends, without and with a controller (B57). */
    uint16_t ai_forms;    /* Those that it sends in their AI form. */
    uint16_t mark_offset; /* Of the word that holds its mark. */
    state_field state;
    uint32_t asked_offset; /* Of the game's last answer, a `result` byte; 0 if it asks the game nothing. */
    uint32_t handle;
    name_id name;
    uint64_t bit;       /* Its own, in the word of its mark and in any set of attachments. */
    const void *params; /* Its type's own struct. */
    const struct attachment_behaviour *behaviour;
};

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
    uint8_t private_type; /* The same, but KEY_TYPE_COUNT for a shared key too. */
    uint32_t tag_offset, published_offset;
} name_use;

struct program {
    const program_node *nodes;
    const struct attachment *attachments;
    const program_key *keys;
    const attachment_index *key_observers;
    /* Sets of attachments. */
    const uint64_t *polled; /* Those that have updates (B26, B63). */
    const uint64_t *services;
    const uint64_t *noticed; /* Those whose activation or deactivation may do more than set their bit. */
    uint32_t node_count, attachment_count, key_count, lane_count;
    uint32_t attachment_words; /* In such a set. */
    bool has_checks;           /* An attachment may ask the game. */
    /* A visit needs a savepoint, and may have to do more than run the tree: the program has checks, observing
     * composites, or nodes that change what agents share. */
    bool is_elaborate;
    bool faces;          /* It has a `face` task or service (B102). */
    bool shares_keys;    /* B83 */
    bool services_write; /* A service may write keys in upkeep (B80). */
    bool keys_end_polls; /* A change of a key can deactivate an observer that asks the game (B25). */

    /* An agent's state holds, in this order: the header; the set of active attachments; a mark for each attachment; the
     * lanes; words of state and tag cooldowns. From `search_bytes` on follows what no search changes: moves (if
     * `moves_offset` is not 0), keys and answers. */
    uint32_t marks_offset, lanes_offset, search_bytes, moves_offset, state_bytes;
    uint32_t keys_end; /* If a search can write keys (B81), `search_bytes` reaches up to here. */

    /* What a visit will probably read of other actors, for prefetching. */
    uint32_t target_offsets[3], target_count; /* The first few actor keys. */
    bool reads_heights;
    bool reads_more; /* More than the horizontal position of the first target. */

    const name_use *uses;
    uint32_t use_mask;
    const named_field *tags, *conditions;
    uint32_t tag_count, condition_count;
    const node_index *stateful_nodes; /* The composites and tasks that have state. */
    uint32_t stateful_count;
    const node_index *observing_nodes; /* The composites that observe. */
    const attachment_index *holders;   /* The decorators through which an agent can hold a resource. */
    uint32_t observing_count, holder_count;

    /* Linked lists, which are empty in most programs. */
    const actor_filter *filters;
    const sense_def *senses;
    const struct place_query *queries;
    bool needs_walls; /* A node traces sight rays. */
    bool has_query_service;

    flat_tree tree; /* Its storage holds the program's arrays too. */
};

static inline const node_type *program_node_type(const struct program *program, node_index node)
{
    return program->tree.node_labels.items[node].def->type;
}

static inline const node_type *program_attachment_type(const struct program *program, attachment_index attachment)
{
    return program->tree.attachment_labels.items[attachment].def->type;
}

/* Never NULL: an unused name has no key and no slots. */
static inline const name_use *program_use(const struct program *program, name_id name)
{
    uint32_t at = name & program->use_mask;
    while (program->uses[at].name != name && program->uses[at].name)
        at = (at + 1) & program->use_mask;
    return &program->uses[at];
}

/* Whether `inner`, which may be NO_NODE, is in the branch of `outer`. */
static inline bool program_contains(const struct program *program, node_index outer, node_index inner)
{
    return inner >= outer && inner < program->nodes[outer].end;
}

/* To the type of that key: see key_value_convert. */
static inline bool program_convert_value(const struct program *program, key_index key, key_value *value)
{
    const catalog_key *wanted = &program->tree.layout.keys[key];
    return key_value_convert(value, wanted->type, wanted->values.items, wanted->values.count);
}

/* In an agent's state, where a text is an offset into pooled memory. */
static inline uint32_t key_bytes(key_type type)
{
    return type == KEY_VECTOR || type == KEY_ROTATOR ? sizeof(vec3) : type == KEY_ACTOR ? sizeof(actor_ref) : 4;
}

#endif
