/* How the value of a key lies in an agent's state. Inputs carry values in the same form, so that a write is a copy. */
#ifndef CORE_RUN_STATE_KEY_STORAGE_H
#define CORE_RUN_STATE_KEY_STORAGE_H

#include "core/base/hints.h"
#include "core/run/state/actors.h"
#include "core/run/state/text_pool.h"

/* A text is the offset of a piece in a text pool: the chunk's, or for an input the simulation's `input_texts`. */
typedef struct raw_value {
    uint32_t words[3];
} raw_value;

/* No key takes an infinity or a NaN. */
static ALWAYS_INLINE bool key_value_is_finite(const key_value *value)
{
    if (value->type == KEY_VECTOR || value->type == KEY_ROTATOR)
        return vec3_is_finite(value->vector);
    return value->type != KEY_FLOAT || __builtin_isfinite(value->real);
}

raw_value raw_of_key(const agent_state *state, const program_key *key);

/* Stores a text in the pool. */
static inline void raw_from_value(raw_value *raw, key_type type, const key_value *value, buffer *pool)
{
    *raw = (raw_value){0};
    if (value->cleared)
        raw->words[0] = type == KEY_VECTOR || type == KEY_ROTATOR ? UNSET_VECTOR_BITS : 0;
    else if (key_type_is_text(type))
        raw->words[0] = text_pool_store(pool, value->text);
    else if (type == KEY_BOOL)
        raw->words[0] = value->integer != 0;
    else if (type == KEY_VECTOR || type == KEY_ROTATOR)
        memcpy(raw, &value->vector, sizeof(vec3));
    else if (type != KEY_ACTOR)
        memcpy(raw, &value->integer, sizeof(int32_t));
    else if (value->actor.generation)
        memcpy(raw, &value->actor, sizeof(actor_ref));
}

/* An actor that was removed is still given. */
key_value raw_to_value(key_type type, raw_value raw, const buffer *pool);
/* Reads a text as a span, or any other value as it lies in a state. One that no key can hold fails the reader. */
key_value key_value_read(reader *in, key_type type);
/* A value from a document names an actor. This looks it up as `owner` would mean it. */
key_value value_with_actor(const actor_table *actors, actor_ref owner, const key_value *value);
/* Gives the key its default. The state has its actor. */
void state_init_key(agent_state *state, const struct program *program, key_index key, const actor_table *actors,
                    buffer *pool);
/* The state of a new agent, with its keys at their defaults. */
void state_init(agent_state *state, const struct program *program, const actor_table *actors, actor_ref actor,
                buffer *pool);

#endif
