#include "core/run/state/chunk.h"

chunk *chunk_create(dense_pool *pool)
{
    chunk *agents = dense_take(pool, sizeof *agents);
    if (!agents)
        return NULL;
    *agents = (chunk){.next_wake = WAKE_NEVER, .pool = pool};
    memset(agents->wakes, 0xFF, sizeof agents->wakes);
    return agents;
}

void chunk_destroy(chunk *agents)
{
    if (!agents)
        return;
    ARRAY_FREE(agents->polls);
    ARRAY_FREE(agents->poll_questions);
    ARRAY_FREE(agents->answers);
    ARRAY_FREE(agents->events);
    ARRAY_FREE(agents->segments);
    ARRAY_FREE(agents->parked);
    ARRAY_FREE(agents->updates);
    ARRAY_FREE(agents->tickets);
    cones_free(&agents->cones);
    buffer_free(&agents->overflow);
    buffer_free(&agents->notes);
    dense_give_back(agents->pool, agents->records, agents->records_capacity);
    dense_give_back(agents->pool, agents, sizeof *agents);
}

bool chunk_allocate(chunk *agents, uint32_t bytes, uint32_t *offset)
{
    size_t needed = agents->records_size + bytes;
    if (needed > agents->records_capacity) {
        /* A chunk that fills up with agents of one kind ends with no byte to spare. */
        size_t when_full = agents->records_size + (size_t)bytes * (CHUNK_AGENTS - agents->count);
        size_t capacity = when_full < needed ? needed + needed / 2 : when_full < 16 * needed ? when_full : 16 * needed;
        char *records = capacity <= UINT32_MAX ? dense_take(agents->pool, capacity) : NULL;
        if (!records)
            return false;
        if (agents->records_size)
            memcpy(records, agents->records, agents->records_size);
        dense_give_back(agents->pool, agents->records, agents->records_capacity);
        agents->records = records;
        agents->records_capacity = capacity;
    }
    *offset = (uint32_t)agents->records_size;
    agents->records_size = needed;
    return true;
}

static void rebase_wakes(chunk *agents, int64_t units)
{
    for (uint32_t *wake = agents->wakes; wake < agents->wakes + CHUNK_AGENTS; wake++)
        if (*wake != UINT32_MAX)
            *wake = *wake > units ? (uint32_t)(*wake - units) : 0;
    agents->wake_base += units << WAKE_SHIFT;
}

void chunk_take_due(chunk *agents, const kernel_set *kernels, int64_t now)
{
    if ((now - agents->wake_base) >> WAKE_SHIFT > INT32_MAX)
        rebase_wakes(agents, (now - agents->wake_base) >> WAKE_SHIFT);
    uint32_t next = kernels->find_due(agents->wakes, CHUNK_WORDS, (uint32_t)((now - agents->wake_base) >> WAKE_SHIFT),
                                      agents->woken);
    agents->next_wake = next == UINT32_MAX ? WAKE_NEVER : agents->wake_base + ((int64_t)next << WAKE_SHIFT);
}

void chunk_claim_events(chunk *agents, uint32_t agent, uint32_t first)
{
    if (first == agents->events.count)
        return;
    agents->disordered |= agents->segments.count && agents->segments.items[agents->segments.count - 1].agent > agent;
    agents->failed |= !ARRAY_PUSH(agents->segments, (event_segment){first, agent});
}

static uint32_t segment_size(const chunk *agents, uint32_t index)
{
    const event_segment *segment = &agents->segments.items[index];
    return (index + 1 < agents->segments.count ? segment[1].first : agents->events.count) - segment->first;
}

void chunk_sort_events(chunk *agents, event_array *scratch)
{
    if (!agents->disordered || agents->failed)
        return;
    if (!ARRAY_RESERVE(*scratch, agents->events.count)) {
        agents->failed = true;
        return;
    }
    uint32_t starts[CHUNK_AGENTS] = {0}, total = 0;
    uint64_t senders[CHUNK_WORDS] = {0};
    for (uint32_t i = 0; i < agents->segments.count; i++) {
        starts[agents->segments.items[i].agent] += segment_size(agents, i);
        bits_add(senders, agents->segments.items[i].agent);
    }
    BITS_EACH (agent, word, CHUNK_WORDS, senders[word]) {
        uint32_t size = starts[agent];
        starts[agent] = total;
        total += size;
    }
    for (uint32_t i = 0; i < agents->segments.count; i++) {
        event_segment segment = agents->segments.items[i];
        uint32_t size = segment_size(agents, i);
        memcpy(scratch->items + starts[segment.agent], agents->events.items + segment.first, size * sizeof(tick_event));
        starts[segment.agent] += size;
    }
    memcpy(agents->events.items, scratch->items, agents->events.count * sizeof(tick_event));
    agents->segments.count = 0;
    agents->disordered = false;
}

void chunk_forget_boards(chunk *agents)
{
    memset(agents->new_boards, 0, sizeof agents->new_boards);
    agents->has_new_boards = false;
}

void chunk_clear_output(chunk *agents)
{
    if (agents->has_new_boards)
        chunk_forget_boards(agents);
    peak_note(&agents->most_events, agents->events.count);
    agents->lent.count = 0;
    agents->events.count = agents->segments.count = agents->updates.count = 0;
    agents->notes.size = 0;
    agents->disordered = false;
}

bool chunk_trim(chunk *agents)
{
    bool answers = is_oversized(agents->answers.capacity, agents->most_answers),
         events = is_oversized(agents->events.capacity, agents->most_events);
    if (answers) {
        ARRAY_FREE(agents->answers);
        ARRAY_FREE(agents->parked);
    }
    if (events) {
        ARRAY_FREE(agents->events);
        ARRAY_FREE(agents->segments);
    }
    agents->most_answers = agents->most_events = 0;
    return answers || events;
}
