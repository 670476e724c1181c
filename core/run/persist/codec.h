/* An agent's state as bytes that depend on no struct and no program: keys go by name and type, nodes and items by
 * stable id. Checkpoints, exports, reloads and changes of subtree all pass through it. docs/storage.md has the rules
 * for changing it. */
#ifndef CORE_RUN_PERSIST_CODEC_H
#define CORE_RUN_PERSIST_CODEC_H

#include "core/run/state/actors.h"
#include "core/run/state/text_pool.h"

enum { CODEC_VERSION = 1 };

/* What the agents of one program have in common is written once, as a shape: the tree, its bindings and its keys. */
typedef struct shape_key {
    span name;
    key_type type;
    span values;      /* An enum's, as a run of spans. */
    key_index target; /* In the program that the shape is bound to. */
} shape_key;

typedef struct shape {
    span tree;
    span bindings; /* A run of tag, tree and whether it is given. */
    ARRAY(shape_key) keys;
} shape;

void shape_encode(const program *tree, buffer *out);
/* The shape points into the bytes. */
bool shape_decode(reader *in, shape *decoded, error *err);
/* False if the key has no such value, or is no enum. */
bool shape_find_enum(const program *tree, key_index key, span word, uint32_t *position);
/* The world's program for it, to which it is then bound; 0 on failure. */
uint32_t shape_find_program(sim *world, shape *decoded, error *err);
void shape_free(shape *decoded);

typedef struct shape_cache {
    uint32_t from_layout, to_layout;
    buffer bytes;
    shape bound;
} shape_cache;

/* The shape of one program bound to another; NULL if memory runs out. */
const shape *shape_between(shape_cache *cache, const program *from, const program *to);

/* With `by_id`, actors are written as ids and not as handles. Tag cooldowns are left out. */
void agent_encode(const record *state, const program *tree, const buffer *pool, const actor_table *by_id, buffer *out);

typedef enum decoded_as { DECODED_DAMAGED, DECODED_AFRESH, DECODED_RUNNING } decoded_as;

typedef struct decoding {
    const sim *world;
    const shape *keys;
    const program *tree;
    buffer *pool, *scratch;
    actor_ref actor;
    bool by_id;
    bool afresh;         /* Take only what survives a restart (B79). */
    int64_t clock_shift; /* How far this world's time is ahead of the encoding's. */
} decoding;

/* The bytes are not trusted. If the running branch is not in the program as it was, the agent comes out afresh. */
decoded_as agent_decode(const decoding *how, reader *in, record *state);
/* A new agent, with its keys at their defaults. */
void record_init(record *state, const program *tree, const actor_table *actors, actor_ref actor, buffer *pool);
/* Whether the search can go on from this state. Deactivates the items that cannot be active in it. */
bool record_make_consistent(record *state, const program *tree);
/* Whether an observer on a node that the agent is not in could take over (B29). */
bool record_allows_takeover(const record *state, const program *tree, node_index node);

#endif
