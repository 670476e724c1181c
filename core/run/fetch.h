/* Asking for memory ahead of a pass. Nothing here changes a result. */
#ifndef CORE_RUN_FETCH_H
#define CORE_RUN_FETCH_H

#include "core/run/world.h"

enum {
    LINE_BYTES = 64,
    MOST_RECORD_LINES = 6,
    RECORD_LEAD = 8, /* How many visits ahead a record is fetched, */
    TARGET_LEAD = 3, /* and the actors that it names. */
    FETCH_STEPS = 16,
    SLOTS_PER_STEP = CHUNK_AGENTS / FETCH_STEPS,
};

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

/* The slot need not exist. */
static inline void prefetch_actor(const actor_table *actors, uint32_t slot)
{
    prefetch(&actors->short_generations[slot]);
    prefetch(&actors->positions.flat[slot]);
}

static inline uint32_t target_slot(const planned_visit *visit, uint32_t index)
{
    return *(const uint32_t *)record_at(visit->state, visit->tree->target_offsets[index]);
}

/* The actors that its keys hold. */
static inline void prefetch_targets(const actor_table *actors, const planned_visit *visit)
{
    const program *tree = visit->tree;
    prefetch_actor(actors, target_slot(visit, 0));
    if (!tree->reads_more)
        return;
    /* The scan has not read heights, and in a round it is long past. */
    uint32_t own = visit->state->actor.slot;
    prefetch(&actors->positions.flat[own]);
    prefetch(&actors->forwards.flat[own]);
    for (uint32_t i = 1; i < tree->target_count; i++)
        prefetch_actor(actors, target_slot(visit, i));
    if (!tree->reads_heights)
        return;
    prefetch(&actors->positions.heights[own]);
    for (uint32_t i = 0; i < tree->target_count; i++)
        prefetch(&actors->positions.heights[target_slot(visit, i)]);
}

/* What the scan of a later chunk will read, to be fetched a step at each visit. */
typedef struct fetch_list {
    uint32_t step;               /* From FETCH_STEPS on, only cones' targets may be left. */
    uint32_t input, inputs_left; /* Along the chain in the world's queue. */
    const uint32_t *wakes;
    const flat_vector *positions, *forwards; /* Of its agents; NULL if it has too few cones for that. */
    const facing_cone *cone, *cones_end;     /* Whole blocks, whose targets are fetched. */
    const char *later_cones;                 /* Those of the chunk after it, for its turn. */
} fetch_list;

static inline bool fetch_has_more(const fetch_list *ahead)
{
    return ahead->step < FETCH_STEPS || ahead->cone < ahead->cones_end;
}

static ALWAYS_INLINE void fetch_step(const sim *world, fetch_list *ahead)
{
    if (ahead->inputs_left) {
        ahead->inputs_left--;
        ahead->input = world->inputs.items[ahead->input].link;
        prefetch(&world->inputs.items[ahead->input]);
    }
    const facing_cone *cone = ahead->cone;
    if (cone < ahead->cones_end) {
        const flat_vector *positions = world->actors.positions.flat;
#pragma GCC unroll 8
        for (int i = 0; i < KERNEL_WIDTH; i++)
            prefetch(&positions[cone[i].observed]);
        ahead->cone += KERNEL_WIDTH;
    }
    size_t first = (size_t)ahead->step * SLOTS_PER_STEP;
    if (first >= CHUNK_AGENTS)
        return;
    ahead->step++;
    prefetch(ahead->wakes + first);
    if (!ahead->positions)
        return;
    prefetch(ahead->positions + first);
    prefetch(ahead->positions + first + SLOTS_PER_STEP / 2);
    prefetch(ahead->forwards + first);
    prefetch(ahead->forwards + first + SLOTS_PER_STEP / 2);
    prefetch(ahead->later_cones + first * 8);
    prefetch(ahead->later_cones + first * 8 + 64);
}

/* The plan goes on for RECORD_LEAD visits after any that is made. */
static ALWAYS_INLINE void fetch_for_visit(const sim *world, const planned_visit *visit, fetch_list *ahead)
{
    prefetch_record(visit + RECORD_LEAD);
    prefetch_targets(&world->actors, visit + TARGET_LEAD);
    fetch_step(world, ahead);
}

/* The targets of cones can be known only once the cones are there, so those are fetched for the chunk `after`. */
static inline fetch_list list_fetches(const sim *world, const chunk *home, const chunk *after)
{
    const cone_list *cones = &home->cones.first, *later = &after->cones.first;
    fetch_list ahead = {.wakes = home->wakes, .input = home->last_input};
    if (home->input_count) {
        prefetch(&world->inputs.items[home->last_input]);
        ahead.inputs_left = home->input_count - 1;
    }
    if (cones->count) {
        ahead.cone = (const facing_cone *)cones->entries;
        ahead.cones_end = ahead.cone + cones->count;
        prefetch_bytes(cones->agents, cones->capacity + cones->capacity / 8);
    }
    /* Agents mostly lie in the order of their slots, and a cone's origin is mostly its agent. */
    if (home->last_slot - home->first_slot < cones->count * 8) {
        ahead.positions = world->actors.positions.flat + home->first_slot;
        ahead.forwards = world->actors.forwards.flat + home->first_slot;
        ahead.later_cones = later->entries;
    }
    return ahead;
}

#endif
