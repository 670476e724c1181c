#include "core/run/state/chunk.h"

#include "core/run/state/text_pool.h"

struct chunk *chunk_create(dense_pool *pool)
{
    struct chunk *chunk = dense_take(pool, sizeof *chunk);
    if (!chunk)
        return NULL;
    *chunk = (struct chunk){.next_wake = WAKE_NEVER, .pool = pool};
    memset(chunk->wakes, 0xFF, sizeof chunk->wakes);
    return chunk;
}

void chunk_destroy(struct chunk *chunk)
{
    if (!chunk)
        return;
    ARRAY_FREE(chunk->checks.polls);
    ARRAY_FREE(chunk->checks.poll_questions);
    ARRAY_FREE(chunk->checks.answers);
    ARRAY_FREE(chunk->output.events);
    ARRAY_FREE(chunk->output.segments);
    ARRAY_FREE(chunk->checks.parked);
    ARRAY_FREE(chunk->output.updates);
    ARRAY_FREE(chunk->output.answers);
    ARRAY_FREE(chunk->output.tickets);
    cones_free(&chunk->cones);
    watches_destroy(chunk->watches);
    buffer_free(&chunk->text_pool);
    buffer_free(&chunk->output.trace);
    dense_give_back(chunk->pool, chunk->states, chunk->states_capacity);
    dense_give_back(chunk->pool, chunk, sizeof *chunk);
}

bool chunk_allocate(struct chunk *chunk, uint32_t bytes, uint32_t *offset)
{
    size_t needed = chunk->states_size + bytes;
    if (needed > chunk->states_capacity) {
        /* A chunk that fills up with agents of one kind ends with no byte to spare. */
        size_t when_full = chunk->states_size + (size_t)bytes * (CHUNK_AGENTS - chunk->count);
        size_t capacity = when_full < needed ? needed + needed / 2 : when_full < 16 * needed ? when_full : 16 * needed;
        char *states = capacity <= UINT32_MAX ? dense_take(chunk->pool, capacity) : NULL;
        if (!states)
            return false;
        if (chunk->states_size)
            memcpy(states, chunk->states, chunk->states_size);
        dense_give_back(chunk->pool, chunk->states, chunk->states_capacity);
        chunk->states = states;
        chunk->states_capacity = capacity;
    }
    *offset = (uint32_t)chunk->states_size;
    chunk->states_size = needed;
    return true;
}

static void rebase_wakes(struct chunk *chunk, int64_t units)
{
    for (uint32_t *wake = chunk->wakes; wake < chunk->wakes + CHUNK_AGENTS; wake++)
        if (*wake != UINT32_MAX)
            *wake = *wake > units ? (uint32_t)(*wake - units) : 0;
    chunk->wake_base += units << WAKE_SHIFT;
}

void chunk_take_due(struct chunk *chunk, const kernel_set *kernels, int64_t now)
{
    if ((now - chunk->wake_base) >> WAKE_SHIFT > INT32_MAX)
        rebase_wakes(chunk, (now - chunk->wake_base) >> WAKE_SHIFT);
    uint32_t next =
        kernels->find_due(chunk->wakes, CHUNK_WORDS, (uint32_t)((now - chunk->wake_base) >> WAKE_SHIFT), chunk->woken);
    chunk->next_wake = next == UINT32_MAX ? WAKE_NEVER : chunk->wake_base + ((int64_t)next << WAKE_SHIFT);
}

void chunk_claim_events(struct chunk *chunk, uint32_t row, uint32_t first)
{
    if (first == chunk->output.events.count)
        return;
    chunk->output.disordered |=
        chunk->output.segments.count && chunk->output.segments.items[chunk->output.segments.count - 1].row > row;
    chunk->failed |= !ARRAY_PUSH(chunk->output.segments, (event_segment){first, row});
}

static uint32_t segment_size(const struct chunk *chunk, uint32_t index)
{
    const event_segment *segment = &chunk->output.segments.items[index];
    return (index + 1 < chunk->output.segments.count ? segment[1].first : chunk->output.events.count) - segment->first;
}

void chunk_sort_events(struct chunk *chunk, event_array *scratch)
{
    if (!chunk->output.disordered || chunk->failed)
        return;
    if (!ARRAY_RESERVE(*scratch, chunk->output.events.count)) {
        chunk->failed = true;
        return;
    }
    uint32_t starts[CHUNK_AGENTS] = {0}, total = 0;
    uint64_t senders[CHUNK_WORDS] = {0};
    for (uint32_t i = 0; i < chunk->output.segments.count; i++) {
        starts[chunk->output.segments.items[i].row] += segment_size(chunk, i);
        bits_add(senders, chunk->output.segments.items[i].row);
    }
    BITS_EACH (row, word, CHUNK_WORDS, senders[word]) {
        uint32_t size = starts[row];
        starts[row] = total;
        total += size;
    }
    for (uint32_t i = 0; i < chunk->output.segments.count; i++) {
        event_segment segment = chunk->output.segments.items[i];
        uint32_t size = segment_size(chunk, i);
        memcpy(scratch->items + starts[segment.row], chunk->output.events.items + segment.first,
               size * sizeof(tick_event));
        starts[segment.row] += size;
    }
    memcpy(chunk->output.events.items, scratch->items, chunk->output.events.count * sizeof(tick_event));
    chunk->output.segments.count = 0;
    chunk->output.disordered = false;
}

void chunk_clear_resends(struct chunk *chunk)
{
    memset(chunk->output.resend_keys, 0, sizeof chunk->output.resend_keys);
    chunk->output.resends_keys = false;
}

void chunk_clear_output(struct chunk *chunk)
{
    if (chunk->output.resends_keys)
        chunk_clear_resends(chunk);
    raise_peak(&chunk->output.most_events, chunk->output.events.count);
    chunk->output.worker_events.count = 0;
    chunk->output.events.count = chunk->output.segments.count = chunk->output.updates.count = 0;
    chunk->output.trace.size = chunk->output.answers.count = 0;
    chunk->output.disordered = false;
}

bool chunk_trim(struct chunk *chunk)
{
    bool answers = is_oversized(chunk->checks.answers.capacity, chunk->checks.most_answers),
         events = is_oversized(chunk->output.events.capacity, chunk->output.most_events);
    if (answers) {
        ARRAY_FREE(chunk->output.answers);
        ARRAY_FREE(chunk->checks.answers);
        ARRAY_FREE(chunk->checks.parked);
    }
    if (events) {
        ARRAY_FREE(chunk->output.events);
        ARRAY_FREE(chunk->output.segments);
    }
    chunk->checks.most_answers = chunk->output.most_events = 0;
    return answers || events;
}
