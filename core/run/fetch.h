/* Asking for memory ahead of a pass. Nothing here changes a result. */
#ifndef CORE_RUN_FETCH_H
#define CORE_RUN_FETCH_H

#include "core/run/world.h"

enum { LINE_BYTES = 64, BLOCK_BYTES = 4 * LINE_BYTES, MOST_RECORD_LINES = 6, SLOTS_PER_CONE_WORTH_FETCHING = 8 };

static inline void prefetch_bytes(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += LINE_BYTES)
        prefetch((const char *)start + at);
}

static inline void prefetch_record(const planned_visit *visit)
{
    uint32_t bytes = visit->tree->record_bytes;
    const char *start = (const char *)visit->state;
    prefetch(start);
    prefetch(start + LINE_BYTES);
    for (uint32_t at = 2 * LINE_BYTES; at < bytes && at < MOST_RECORD_LINES * LINE_BYTES; at += LINE_BYTES)
        prefetch(start + at);
}

static inline void prefetch_actor(const actor_table *actors, uint32_t slot, bool with_height)
{
    slot = slot < actors->slots ? slot : 0;
    prefetch(&actors->rows[slot]);
    prefetch(&actors->positions.flat[slot]);
    if (with_height)
        prefetch(&actors->positions.heights[slot]);
}

/* The actors that its keys hold, or are about to. */
static inline void prefetch_targets(const sim *world, const workspace *space, const planned_visit *visit)
{
    const program *tree = visit->tree;
    const actor_table *actors = &world->actors;
    bool heights = tree->reads_heights;
    if (tree->asks | heights) { /* The scan has not read the height, and in a round it is long past. */
        prefetch_actor(actors, visit->state->actor.slot, heights);
        prefetch(&actors->forwards.flat[visit->state->actor.slot]);
    }
    for (uint32_t i = 0; i < tree->target_count; i++)
        prefetch_actor(actors, *(const uint32_t *)record_at(visit->state, tree->target_offsets[i]), heights);
    const agent_input *first = &space->inputs.items[visit->first_input == NO_INPUT ? 0 : visit->first_input];
    prefetch_actor(actors, first->value.words[0], heights);
}

/* What the coming scans will read, to be fetched a little at each visit. */
typedef struct fetch_list {
    span ranges[5];
    uint32_t count;
    uint32_t blocks;                     /* Of the ranges, for each visit. */
    const facing_cone *cone, *last_cone; /* Their targets. */
    uint32_t cone_pairs;                 /* For each visit. */
    uint32_t input, inputs_left;         /* Along the chain in the world's queue. */
} fetch_list;

/* The targets of cones can be known only once the cones are there, so those are fetched for the chunk `after`. */
static inline void list_fetches(const sim *world, const chunk *home, const chunk *after, uint32_t visits,
                                fetch_list *ahead)
{
    const cone_list *cones = &home->cones.first;
    size_t slots = home->last_slot - home->first_slot + 1, bytes = 0;
    ahead->ranges[ahead->count++] = (span){(const char *)home->wakes, sizeof home->wakes};
    if (after && after->cones.first.count) {
        const cone_list *later = &after->cones.first;
        ahead->ranges[ahead->count++] = (span){later->entries, later->count * sizeof(facing_cone)};
        ahead->ranges[ahead->count++] = (span){(const char *)later->agents, later->capacity + later->capacity / 8};
    }
    /* Agents mostly lie in the order of their slots, and a cone's origin is mostly its agent. */
    if (slots < (size_t)cones->count * SLOTS_PER_CONE_WORTH_FETCHING) {
        ahead->ranges[ahead->count++] =
            (span){(const char *)(world->actors.positions.flat + home->first_slot), slots * sizeof(flat_vector)};
        ahead->ranges[ahead->count++] =
            (span){(const char *)(world->actors.forwards.flat + home->first_slot), slots * sizeof(flat_vector)};
    }
    for (uint32_t i = 0; i < ahead->count; i++)
        bytes += ahead->ranges[i].size;
    ahead->blocks = (uint32_t)((bytes / BLOCK_BYTES + ahead->count) / visits + 1);
    ahead->input = home->last_input;
    ahead->inputs_left = home->input_count;
    if (home->input_count)
        prefetch(&world->inputs.items[home->last_input]);
    if (cones->count) {
        ahead->cone = (const facing_cone *)cones->entries;
        ahead->last_cone = ahead->cone + cones->count - 1;
        ahead->cone_pairs = cones->count / 2 / visits + 1;
    }
}

static inline void fetch_some(const sim *world, fetch_list *ahead)
{
    if (ahead->inputs_left > 1) {
        ahead->inputs_left--;
        ahead->input = world->inputs.items[ahead->input].link;
        prefetch(&world->inputs.items[ahead->input]);
    }
    const flat_vector *positions = world->actors.positions.flat;
    const facing_cone *cone = ahead->cone;
    for (uint32_t left = ahead->cone_pairs; left && cone < ahead->last_cone; left--, cone += 2) {
        prefetch(&positions[cone[0].observed]);
        prefetch(&positions[cone[1].observed]);
    }
    ahead->cone = cone;
    for (uint32_t left = ahead->blocks; left && ahead->count; left--) {
        span *range = &ahead->ranges[ahead->count - 1];
        const char *block = range->bytes;
#pragma GCC unroll 4
        for (int at = 0; at < BLOCK_BYTES; at += LINE_BYTES)
            prefetch(block + at);
        if (range->size <= BLOCK_BYTES)
            ahead->count--;
        else
            *range = (span){block + BLOCK_BYTES, range->size - BLOCK_BYTES};
    }
}

#endif
