/* An agent's state as bytes that depend on no struct and no program: keys go by name and type, nodes and attachments by
 * stable id. Checkpoints, exports, reloads and changes of subtree all pass through it. docs/storage.md has the rules
 * for changing it. */
#ifndef CORE_RUN_PERSIST_CODEC_H
#define CORE_RUN_PERSIST_CODEC_H

#include "core/run/state/actors.h"
#include "core/run/state/text_pool.h"

enum { CODEC_VERSION = 1 };

/* What the agents of one program have in common is written once, as a key schema: the tree, its bindings and its keys.
 */
typedef struct schema_key {
    span name;
    key_type type;
    span values;      /* An enum's, as a run of spans. */
    key_index target; /* In the program that the key schema is bound to. */
} schema_key;

typedef struct key_schema {
    span tree;
    span bindings; /* A run of tag, tree and whether it is given. */
    ARRAY(schema_key) keys;
} key_schema;

void key_schema_encode(const struct program *program, buffer *out);
/* The key schema points into the bytes. */
bool key_schema_decode(reader *in, key_schema *decoded, error *err);
/* False if the key has no such value, or is no enum. */
bool key_schema_find_enum(const struct program *program, key_index key, span word, uint32_t *position);
/* The world's program for it, to which it is then bound; 0 on failure. */
uint32_t key_schema_find_program(sim *world, key_schema *decoded, error *err);
void key_schema_free(key_schema *decoded);

typedef struct key_schema_cache {
    uint32_t from_layout, to_layout;
    buffer bytes;
    key_schema bound;
} key_schema_cache;

/* The key schema of one program bound to another; NULL if memory runs out. */
const key_schema *key_schema_between(key_schema_cache *cache, const struct program *from, const struct program *to);

/* With `by_id`, actors are written as ids and not as handles. Tag cooldowns are left out. */
void agent_encode(const agent_state *state, const struct program *program, const buffer *pool, const actor_table *by_id,
                  buffer *out);

typedef enum decoded_as { DECODED_DAMAGED, DECODED_AFRESH, DECODED_RUNNING } decoded_as;

typedef struct decoding {
    const sim *world;
    const key_schema *keys;
    const struct program *program;
    buffer *pool, *scratch;
    actor_ref actor;
    bool by_id;
    bool afresh;         /* Take only what survives a restart (B79). */
    int64_t clock_shift; /* How far this world's time is ahead of the encoding's. */
} decoding;

/* The bytes are not trusted. If the running branch is not in the program as it was, the agent comes out afresh. */
decoded_as agent_decode(const decoding *how, reader *in, agent_state *state);
/* A new agent, with its keys at their defaults. */
void state_init(agent_state *state, const struct program *program, const actor_table *actors, actor_ref actor,
                buffer *pool);
/* Whether the search can go on from this state. Deactivates the attachments that cannot be active in it. */
bool state_make_consistent(agent_state *state, const struct program *program);
/* Whether an observer on a node that the agent is not in could take over (B29). */
bool state_allows_takeover(const agent_state *state, const struct program *program, node_index node);

#endif
