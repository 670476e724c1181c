/* Asking for memory ahead of a pass. Nothing here changes a result. */
#ifndef CORE_RUN_TICK_PREFETCH_H
#define CORE_RUN_TICK_PREFETCH_H

#include "core/run/state/input_queue.h"
#include "core/run/tick/pass_plan.h"

enum {
    MOST_RECORD_LINES = 6,
    RECORD_LEAD = 8, /* How many visits ahead an agent's state is fetched, */
    TARGET_LEAD = 3, /* and the actors that it names. */
    SLOTS_PER_STEP = 2 * (LINE_BYTES / sizeof(vec2)),
    SLOTS_PER_CONE_WORTH_FETCHING = 8,
};

static inline void prefetch_two_lines(const void *start, size_t offset)
{
    prefetch_at(start, offset);
    prefetch_at(start, offset + LINE_BYTES);
}

/* ---- For visits ---- */

static inline void prefetch_state(const planned_visit *visit)
{
    uint32_t bytes = visit->program->state_bytes;
    prefetch_two_lines(visit->state, 0);
    for (uint32_t at = 2 * LINE_BYTES; at < bytes && at < MOST_RECORD_LINES * LINE_BYTES; at += LINE_BYTES)
        prefetch_at(visit->state, at);
}

/* The slot need not exist. */
static inline void prefetch_actor(const actor_table *actors, uint32_t slot)
{
    prefetch_at(actors->short_generations, slot);
    prefetch_at(actors->positions.horizontal, slot * sizeof(vec2));
}

static inline uint32_t target_slot(const planned_visit *visit, uint32_t index)
{
    return *(const uint32_t *)state_at(visit->state, visit->program->target_offsets[index]);
}

/* The actors that its keys hold. */
static inline void prefetch_targets(const actor_table *actors, const planned_visit *visit)
{
    const struct program *program = visit->program;
    prefetch_actor(actors, target_slot(visit, 0));
    if (!program->reads_more)
        return;
    /* The scan has not read heights, and in a round it is long past. */
    uint32_t own = visit->state->actor.slot;
    prefetch(&actors->positions.horizontal[own]);
    prefetch(&actors->forwards.horizontal[own]);
    for (uint32_t i = 1; i < program->target_count; i++)
        prefetch_actor(actors, target_slot(visit, i));
    if (!program->reads_heights)
        return;
    prefetch(&actors->positions.heights[own]);
    for (uint32_t i = 0; i < program->target_count; i++)
        prefetch_at(actors->positions.heights, target_slot(visit, i) * sizeof(float));
}

/* ---- For scans ---- */

/* What is left to fetch of all that the scan of a chunk will read. A step is taken at each visit before it, since a CPU
 * can wait for only a few lines at once. A zeroed list is done. */
typedef struct prefetch_list {
    const facing_cone *cone, *cones_end; /* Their targets. */
    /* The cones of the chunk after it, whose targets can be known only once these are there. */
    const facing_cone *later, *later_end;
    uint32_t rows; /* So many of its agents' wake times, and if set, their positions and forward vectors. */
    const uint32_t *wakes;
    const vec2 *positions, *forwards;
} prefetch_list;

/* `after` may be NULL. */
static inline prefetch_list prefetch_list_for(const sim *world, const struct chunk *chunk, const struct chunk *after)
{
    const cone_list *cones = &chunk->cones.first;
    prefetch_list ahead = {.rows = CHUNK_AGENTS, .wakes = chunk->wakes};
    if (after && after->cones.first.count) {
        ahead.later = (const facing_cone *)after->cones.first.entries;
        ahead.later_end = ahead.later + after->cones.first.count;
    }
    if (!cones->count)
        return ahead;
    ahead.cone = (const facing_cone *)cones->entries;
    ahead.cones_end = ahead.cone + cones->count;
    prefetch_bytes(cones->agents, cones->capacity + cones->capacity / 8);
    /* Agents mostly lie in the order of their slots, and a cone's origin is mostly its agent. */
    if (chunk->last_slot - chunk->first_slot < cones->count * SLOTS_PER_CONE_WORTH_FETCHING) {
        ahead.positions = world->actors.positions.horizontal + chunk->first_slot;
        ahead.forwards = world->actors.forwards.horizontal + chunk->first_slot;
    }
    return ahead;
}

static ALWAYS_INLINE void prefetch_step(const sim *world, prefetch_list *ahead)
{
    const facing_cone *cone = ahead->cone;
    if (cone < ahead->cones_end) { /* The list has room for whole blocks. */
        const vec2 *positions = world->actors.positions.horizontal;
#pragma GCC unroll 8
        for (int i = 0; i < KERNEL_WIDTH; i++)
            prefetch(&positions[cone[i].observed]);
        ahead->cone += KERNEL_WIDTH;
    }
    if (ahead->later < ahead->later_end) {
        prefetch_two_lines(ahead->later, 0);
        ahead->later += KERNEL_WIDTH;
    }
    if (!ahead->rows)
        return;
    size_t first = CHUNK_AGENTS - ahead->rows;
    ahead->rows -= SLOTS_PER_STEP;
    prefetch(ahead->wakes + first);
    if (ahead->positions) {
        prefetch_two_lines(ahead->positions, first * sizeof(vec2));
        prefetch_two_lines(ahead->forwards, first * sizeof(vec2));
    }
}

static inline void prefetch_rest(const sim *world, prefetch_list *ahead)
{
    while (ahead->rows || ahead->later < ahead->later_end || ahead->cone < ahead->cones_end)
        prefetch_step(world, ahead);
}

/* The plan goes on for RECORD_LEAD entries after any visit. */
static ALWAYS_INLINE void prefetch_for_visit(const sim *world, const planned_visit *visit, prefetch_list *ahead)
{
    prefetch_state(visit + RECORD_LEAD);
    prefetch_targets(&world->actors, visit + TARGET_LEAD);
    prefetch_step(world, ahead);
}

/* ---- For planning ---- */

/* The run that ends at `last`, which is the chunk's input number `count`. */
static inline void prefetch_run(const sim *world, uint32_t last, uint32_t count)
{
    uint32_t length = queue_last_run(count);
    prefetch_bytes(&world->inputs.items[last + 1 - length], length * sizeof(agent_input));
}

/* What a chunk keeps outside itself, and the ends of the lists that its custom checks will add to. */
static inline void prefetch_for_plan(const struct chunk *chunk, const pass *run)
{
    if (chunk->input_count)
        prefetch_run(run->world, chunk->last_input, chunk->input_count);
    if (run->first && !chunk->checks.polls.count)
        return;
    prefetch_bytes(chunk->checks.polls.items,
                   (run->first ? chunk->checks.polls.count : chunk->checks.asked_polls) * sizeof(poll_watch));
    prefetch_bytes(chunk->checks.parked.items, (chunk->checks.parked.count + 2) * sizeof(parked_agent));
    if (run->first)
        return;
    if (run->answers)
        prefetch_bytes(run->answers + chunk->checks.first_answer,
                       chunk->checks.asked_polls + chunk->checks.parked.count + LINE_BYTES);
    prefetch_bytes(chunk->checks.answers.items, chunk->checks.answers.capacity * sizeof(given_answer));
    prefetch_at(chunk->output.segments.items, chunk->output.segments.count * sizeof(event_segment));
    prefetch_two_lines(chunk->output.events.items, chunk->output.events.count * sizeof(tick_event));
}

#endif
