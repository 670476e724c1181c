/* Asking for memory ahead of a pass. Nothing here changes a result. */
#ifndef CORE_RUN_FETCH_H
#define CORE_RUN_FETCH_H

#include "core/run/pass.h"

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
    const uint32_t *wakes;
    const flat_vector *positions, *forwards; /* Of its agents; NULL if it has too few cones for that. */
    const facing_cone *cone, *cones_end;     /* Whole blocks, whose targets are fetched. */
    const char *later_cones;                 /* Those of the chunk after it, for its turn. */
} fetch_list;

static ALWAYS_INLINE void fetch_step(const sim *world, fetch_list *ahead)
{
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

static inline void fetch_rest(const sim *world, fetch_list *ahead)
{
    while (ahead->step < FETCH_STEPS || ahead->cone < ahead->cones_end)
        fetch_step(world, ahead);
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
    fetch_list ahead = {.wakes = home->wakes};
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

/* Each link of a chain must be read before the next can be asked for, so all chains are followed side by side. */
static inline void fetch_inputs(const sim *world, chunk *const *homes, uint32_t count)
{
    const agent_input *queue = world->inputs.items;
    struct {
        uint32_t at, left;
    } chains[PASS_MOST_CHUNKS];
    uint32_t open = 0;
    for (uint32_t i = 0; i < count; i++) {
        chains[open].at = homes[i]->last_input;
        chains[open].left = homes[i]->input_count;
        open += chains[open].left != 0;
    }
    while (open) {
        uint32_t still_open = 0;
        for (uint32_t i = 0; i < open; i++) {
            uint32_t left = chains[i].left - 1, at = *(const volatile uint32_t *)&queue[chains[i].at].link;
            chains[still_open].at = at;
            chains[still_open].left = left;
            still_open += left != 0;
        }
        open = still_open;
    }
}

/* What a chunk with custom checks keeps outside itself. */
static inline void fetch_for_round(const chunk *home, bool first_pass, const uint8_t *answers)
{
    if (first_pass && !home->polls.count)
        return;
    prefetch_bytes(home->polls.items, (first_pass ? home->polls.count : home->asked_polls) * sizeof(poll_watch));
    if (home->polls.count) {
        const tick_question *last = &home->poll_questions.items[home->polls.count - 1];
        prefetch(last);
        prefetch(first_pass ? last - 2 : last + 2);
    }
    prefetch_bytes(home->parked.items, (home->parked.count + 2) * sizeof(parked_agent));
    if (first_pass)
        return;
    if (answers)
        prefetch_bytes(answers + home->first_answer, home->asked_polls + home->parked.count + LINE_BYTES);
    prefetch_bytes(home->answers.items, home->answers.capacity * sizeof(given_answer));
    prefetch(home->segments.items + home->segments.count);
    prefetch_bytes(home->events.items + home->events.count, (size_t)3 * LINE_BYTES);
}

#endif
