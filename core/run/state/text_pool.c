#include "core/run/state/text_pool.h"

#include "core/base/hash.h"

uint32_t text_pool_store(buffer *pool, span piece)
{
    if (!piece.size)
        return 0;
    pool->failed |= pool->size + piece.size > UINT32_MAX / 2;
    if (pool->failed || !buffer_reserve(pool, sizeof(uint32_t) + piece.size))
        return 0;
    buffer_put_u32(pool, (uint32_t)piece.size);
    buffer_put(pool, piece.bytes, piece.size);
    return (uint32_t)(pool->size - piece.size);
}

void text_pool_copy_state(agent_state *state, const struct program *program, const buffer *from, buffer *to)
{
    state->dormant = text_pool_store(to, text_pool_read(from, state->dormant));
    for (const program_key *key = program->keys; key < program->keys + program->key_count; key++) {
        uint32_t *offset = state_at(state, key->offset);
        if (key_type_is_text(key->type))
            *offset = text_pool_store(to, text_pool_read(from, *offset));
    }
}

uint64_t dormant_answer_id(const char *condition)
{
    return hash_add_span(UINT64_MAX, span_of(condition));
}
