/* An agent's state as bytes that depend on no struct and no program: keys go by name, nodes and attachments by
 * stable id. Checkpoints, exports, reloads and changes of subtree all pass through it. docs/storage.md has the rules
 * for changing it. */
#ifndef CORE_RUN_PERSIST_CODEC_H
#define CORE_RUN_PERSIST_CODEC_H

#include "core/run/persist/key_schema.h"

enum { CODEC_VERSION = 2 };

/* The node whose signature vouches for the running branch. */
static inline node_index state_anchor(const agent_state *state)
{
    return state->subtree_root != NO_NODE ? state->subtree_root
           : state->current != NO_NODE    ? state->current
                                          : ROOT_NODE;
}

/* Whether state that belongs to the node counts although nothing is active. A main task counts as entered between its
 * passes too (B71). */
static inline bool state_outlasts_activity(const agent_state *state, const struct program *program, state_field field,
                                           node_index index)
{
    const program_node *node = &program->nodes[index];
    return field.lifetime == STATE_SURVIVES ||
           (field.lifetime == STATE_WHILE_ENTERED &&
            program_contains(program, node->is_main ? node->parent : index, state->current));
}

/* Whether such state is taken into a program, in which the agent goes on in its branch or does not. */
static inline bool state_field_is_kept(state_field field, bool keeps_branch)
{
    return field.lifetime == STATE_SURVIVES || (field.lifetime == STATE_WHILE_ENTERED && keeps_branch);
}

/* What is left of an agent's flags when it does not go on in its branch. */
static inline uint8_t flags_afresh(uint8_t flags)
{
    return (uint8_t)((flags & (AGENT_NO_CONTROLLER | AGENT_ONCE | AGENT_PAUSED | AGENT_OVER)) |
                     (flags & AGENT_OVER ? 0 : AGENT_UNSTARTED));
}

/* With `by_id`, actors are written as ids and not as handles. Tag cooldowns are left out. */
void agent_encode(const agent_state *state, const struct program *program, const buffer *pool, const actor_table *by_id,
                  buffer *out);

/* One key's value as agent_encode writes it. `field` is as it lies in a state, and `owner` is the agent's actor. */
void key_encode(key_type type, const void *field, const buffer *pool, const actor_table *by_id, actor_ref owner,
                buffer *out);

typedef enum decoded_as { DECODED_DAMAGED, DECODED_AFRESH, DECODED_RUNNING } decoded_as;

typedef struct decoding {
    const sim *world;
    const key_schema *keys;
    const struct program *program;
    const tree_match *match; /* From the encoding's tree to the program's. NULL: ids mean the same in both. */
    buffer *pool, *scratch;
    actor_ref actor;
    actor_table *by_id;  /* The world's, if actors were written as ids. It notes those that it lacks. */
    bool afresh;         /* Take only what survives a restart (B79). */
    int64_t clock_shift; /* How far this world's time is ahead of the encoding's. */
} decoding;

/* The bytes are not trusted. If the running branch is not in the program as it was, the agent comes out afresh. */
decoded_as agent_decode(const decoding *how, reader *in, agent_state *state);
/* Reads what key_encode wrote, as a value for the key's target. False if there is none, or the value does not convert.
 */
bool key_decode(const decoding *how, const schema_key *key, reader *in, key_value *value);

#endif
