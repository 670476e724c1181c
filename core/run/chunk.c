#include "core/run/chunk.h"

enum { CACHE_LINE_BYTES = 64 };

chunk *chunk_create(void)
{
    chunk *agents = calloc(1, sizeof *agents);
    if (!agents)
        return NULL;
    agents->next_wake = WAKE_NEVER;
    for (uint32_t i = 0; i < CHUNK_AGENTS; i++)
        agents->wakes[i] = agents->group_wakes[i / WAKE_GROUP] = WAKE_NEVER;
    return agents;
}

void chunk_destroy(chunk *agents)
{
    if (!agents)
        return;
    ARRAY_FREE(agents->polls);
    ARRAY_FREE(agents->inputs);
    ARRAY_FREE(agents->events);
    ARRAY_FREE(agents->segments);
    ARRAY_FREE(agents->parked);
    ARRAY_FREE(agents->updates);
    ARRAY_FREE(agents->tickets);
    cones_free(&agents->cones);
    buffer_free(&agents->overflow);
    buffer_free(&agents->notes);
    free(agents->records);
    free(agents);
}

bool chunk_allocate(chunk *agents, uint32_t bytes, uint32_t *offset)
{
    size_t needed = agents->records_size + bytes;
    if (needed > agents->records_capacity) {
        /* A chunk that fills up with agents of one kind ends with no byte to spare. */
        size_t when_full = agents->records_size + (size_t)bytes * (CHUNK_AGENTS - agents->count);
        size_t capacity = when_full < needed ? needed + needed / 2 : when_full < 16 * needed ? when_full : 16 * needed;
        capacity = (capacity + CACHE_LINE_BYTES - 1) & ~(size_t)(CACHE_LINE_BYTES - 1);
        char *records = capacity <= UINT32_MAX ? aligned_alloc(CACHE_LINE_BYTES, capacity) : NULL;
        if (!records)
            return false;
        if (agents->records_size)
            memcpy(records, agents->records, agents->records_size);
        free(agents->records);
        agents->records = records;
        agents->records_capacity = capacity;
    }
    *offset = (uint32_t)agents->records_size;
    agents->records_size = needed;
    return true;
}

void chunk_take_due(chunk *agents, int64_t now)
{
    unsigned due_groups = 0;
    for (unsigned group = 0; group < WAKE_GROUPS; group++)
        due_groups |= (unsigned)(agents->group_wakes[group] <= now) << group;
    for (; due_groups; due_groups &= due_groups - 1) {
        unsigned group = (unsigned)__builtin_ctz(due_groups);
        int64_t *wakes = &agents->wakes[(size_t)group * WAKE_GROUP], least = WAKE_NEVER;
        uint64_t due = 0;
        for (unsigned i = 0; i < WAKE_GROUP; i++) {
            /* Without a branch, which could not be predicted. */
            int64_t is_due = wakes[i] <= now;
            due |= (uint64_t)is_due << i;
            wakes[i] |= -is_due & WAKE_NEVER;
            least = wakes[i] < least ? wakes[i] : least;
        }
        agents->group_wakes[group] = least;
        agents->woken[group * WAKE_GROUP / 64] |= due << (group * WAKE_GROUP % 64);
    }
    int64_t next = WAKE_NEVER;
    for (unsigned group = 0; group < WAKE_GROUPS; group++)
        next = agents->group_wakes[group] < next ? agents->group_wakes[group] : next;
    agents->next_wake = next;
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
    uint32_t starts[CHUNK_AGENTS + 1] = {0};
    for (uint32_t i = 0; i < agents->segments.count; i++)
        starts[agents->segments.items[i].agent + 1] += segment_size(agents, i);
    for (uint32_t agent = 0; agent < CHUNK_AGENTS; agent++)
        starts[agent + 1] += starts[agent];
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
    if (agents->events.count > agents->most_events)
        agents->most_events = agents->events.count;
    agents->events.count = agents->segments.count = agents->updates.count = 0;
    agents->notes.size = 0;
    agents->disordered = false;
}

static bool is_oversized(uint32_t capacity, uint32_t most_used)
{
    return capacity > 3 * most_used + 16;
}

void chunk_trim(chunk *agents)
{
    if (is_oversized(agents->inputs.capacity, agents->most_inputs)) {
        ARRAY_FREE(agents->inputs);
        ARRAY_FREE(agents->parked);
        ARRAY_FREE(agents->updates);
    }
    if (is_oversized(agents->events.capacity, agents->most_events)) {
        ARRAY_FREE(agents->events);
        ARRAY_FREE(agents->segments);
    }
    agents->most_inputs = agents->most_events = 0;
}
