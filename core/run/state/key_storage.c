#include "core/run/state/key_storage.h"

#include "core/base/text.h"

raw_value raw_of_key(const agent_state *state, const program_key *key)
{
    raw_value raw = {0};
    memcpy(&raw, state_at(state, key->offset), key_bytes(key->type));
    return raw;
}

key_value raw_to_value(key_type type, raw_value raw, const buffer *pool)
{
    key_value value = {.type = type, .text = {"", 0}};
    if (key_type_is_text(type))
        value.text = text_pool_read(pool, raw.words[0]);
    else
        memcpy(&value.vector, &raw, sizeof raw);
    value.cleared = type == KEY_ACTOR                           ? !value.actor.generation
                    : type == KEY_VECTOR || type == KEY_ROTATOR ? raw.words[0] == UNSET_VECTOR_BITS
                                                                : type == KEY_CLASS && !value.text.size;
    return value;
}

key_value key_value_read(reader *in, key_type type)
{
    if (key_type_is_text(type)) {
        span text = reader_span(in);
        in->failed |= text.size > LIMIT_STRING_BYTES || text_valid_length(text.bytes, text.size) != text.size;
        return (key_value){.type = type, .text = text};
    }
    raw_value raw = {0};
    reader_copy(in, &raw, key_bytes(type));
    key_value value = raw_to_value(type, raw, NULL);
    in->failed |= type >= KEY_TYPE_COUNT || !(value.cleared || key_value_is_finite(&value));
    return value;
}

key_value value_with_actor(const actor_table *actors, actor_ref owner, const key_value *value)
{
    key_value resolved = *value;
    if (value->type == KEY_ACTOR && !value->cleared)
        resolved.actor = actors_resolve(actors, owner.slot, value->text);
    return resolved;
}

void state_init_key(agent_state *state, const struct program *program, key_index key, const actor_table *actors,
                    buffer *pool)
{
    key_value value = value_with_actor(actors, state->actor, &program->tree.layout.keys[key].initial);
    raw_value raw;
    raw_from_value(&raw, program->keys[key].type, &value, pool);
    memcpy(state_at(state, program->keys[key].offset), &raw, key_bytes(program->keys[key].type));
}

void state_init(agent_state *state, const struct program *program, const actor_table *actors, actor_ref actor,
                buffer *pool)
{
    memset(state, 0, program->state_bytes);
    state->actor = actor;
    state->current = state->subtree_root = state->limit = NO_NODE;
    state->pending = NO_REQUEST;
    state->flags = AGENT_UNSTARTED;
    for (key_index key = KEY_SELF + 1; key < program->key_count; key++)
        state_init_key(state, program, key, actors, pool);
}
