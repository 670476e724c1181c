/* Pooled memory for what does not fit an agent's state. Its pieces never change, so copying an agent's state is a whole
 * savepoint. */
#ifndef CORE_RUN_STATE_TEXT_POOL_H
#define CORE_RUN_STATE_TEXT_POOL_H

#include "core/run/state/agent_state.h"

/* Offset 0 is the empty piece. Valid until the next store. */
static inline span text_pool_read(const buffer *pool, uint32_t offset)
{
    if (!offset)
        return (span){"", 0};
    uint32_t size;
    memcpy(&size, pool->bytes + offset - sizeof size, sizeof size);
    return (span){pool->bytes + offset, size};
}

/* `piece` must not lie in the pool. A failure shows in `pool->failed` and gives the empty piece. */
uint32_t text_pool_store(buffer *pool, span piece);
/* Copies the state's pieces to another pool, and points the state at the copies. */
void text_pool_copy_state(agent_state *state, const struct program *program, const buffer *from, buffer *to);

static inline size_t dormant_count(span list)
{
    return list.size / sizeof(dormant_entry);
}

static inline dormant_entry dormant_at(span list, size_t index)
{
    dormant_entry entry;
    memcpy(&entry, list.bytes + index * sizeof entry, sizeof entry);
    return entry;
}

/* The id of the dormant entry for a condition's published answer. */
uint64_t dormant_answer_id(const char *condition);

#endif
