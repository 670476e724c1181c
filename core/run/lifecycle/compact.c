#include "core/run/lifecycle/compact.h"

#include "core/run/state/agent_table.h"
#include "core/run/state/tag_cooldowns.h"

enum {
    TICKS_BETWEEN_TRIMS = 32,
    MOST_DOUBLINGS = 8,
    CHUNKS_PER_LOOK = 64, /* A tick looks at one chunk in so many. */
    MOST_AFTER_MERGE = CHUNK_AGENTS * 3 / 4,
    PROGRAMS_BETWEEN_SWEEPS = 64,
    TEXT_POOL_SLACK_BYTES = 4096,
};

void compact_text_pool(const sim *world, struct chunk *chunk, buffer *scratch)
{
    buffer_clear(scratch);
    for (uint32_t row = 0; row < chunk->count; row++)
        if (chunk->members[row].program_number)
            text_pool_copy_state(chunk_state(chunk, row), sim_program(world, chunk->members[row].program_number),
                                 &chunk->text_pool, scratch);
    chunk->text_pool.size = 0;
    buffer_put(&chunk->text_pool, scratch->bytes, scratch->size);
    chunk->failed |= scratch->failed;
    chunk->changed = true;
    chunk->text_pool_limit = 2 * chunk->text_pool.size + TEXT_POOL_SLACK_BYTES;
}

static void move_agents(sim *world, struct chunk *from, struct chunk *to)
{
    agent_state *state = world->workspaces[0].before_visit;
    for (uint32_t row = 0; row < from->count && !world->broken; row++) {
        uint32_t number = from->members[row].program_number;
        if (!number)
            continue;
        memcpy(state, chunk_state(from, row), sim_program(world, number)->state_bytes);
        text_pool_copy_state(state, sim_program(world, number), &from->text_pool, &to->text_pool);
        world->programs.entries.items[number].agents--;
        world->agent_count--;
        agent_address at;
        world->broken |= !agents_place(world, to, number, state, &at);
    }
}

static bool is_settled(const struct chunk *chunk)
{
    return !chunk->input_count && !chunk->output.resends_keys && !chunk->output.events.count;
}

/* Replaces `count` chunks from `index` by one without holes, or by none if they are empty. */
static void merge(sim *world, uint32_t index, uint32_t count)
{
    struct chunk **old = &world->ordered.items[index], *merged = chunk_create(&world->chunk_memory);
    if (!merged)
        return;
    merged->number = old[0]->number;
    merged->serial = old[0]->serial;
    merged->trims.last_tick = world->tick;
    for (uint32_t i = 0; i < count; i++) {
        move_agents(world, old[i], merged);
        world->chunks.items[old[i]->number] = NULL;
        chunk_destroy(old[i]);
    }
    uint32_t kept = merged->live != 0;
    if (kept)
        world->chunks.items[merged->number] = old[0] = merged;
    else
        chunk_destroy(merged);
    memmove(old + kept, old + count, (world->ordered.count - index - count) * sizeof *old);
    world->ordered.count -= count - kept;
}

/* After a reload, the agents of a chunk have one program again but do not lie as if they had. */
static bool could_be_uniform(const struct chunk *chunk)
{
    uint32_t sole = 0;
    BITS_EACH (row, word, CHUNK_WORDS, chunk->uniform_program ? 0 : chunk->present[word]) {
        if (sole && chunk->members[row].program_number != sole)
            return false;
        sole = chunk->members[row].program_number;
    }
    return sole;
}

static bool is_due(const sim *world, trim_plan plan)
{
    return world->tick - plan.last_tick >= (uint64_t)TICKS_BETWEEN_TRIMS << plan.doublings;
}

static void record_trim(const sim *world, trim_plan *plan, bool freed)
{
    plan->last_tick = world->tick;
    plan->doublings += freed && plan->doublings < MOST_DOUBLINGS;
}

static bool trim_world(sim *world)
{
    bool freed = !world->inputs.count && is_oversized(world->inputs.capacity, world->most_inputs);
    if (freed)
        ARRAY_FREE(world->inputs);
    uint32_t most_events = 0; /* Any worker may get all the work. */
    for (struct workspace *workspace = world->workspaces; workspace < world->workspaces + world->def.executor.workers;
         workspace++)
        most_events += workspace->most_events;
    for (struct workspace *workspace = world->workspaces; workspace < world->workspaces + world->def.executor.workers;
         workspace++) {
        if (is_oversized(workspace->events.capacity, most_events)) {
            ARRAY_FREE(workspace->events);
            freed = true;
        }
        workspace->most_events = 0;
    }
    world->most_inputs = 0;
    return freed;
}

static void look_at(sim *world, uint32_t index)
{
    struct chunk *chunk = world->ordered.items[index],
                 *next = index + 1 < world->ordered.count ? world->ordered.items[index + 1] : NULL;
    if (!is_settled(chunk))
        return;
    if (next && is_settled(next) && chunk->live + next->live <= MOST_AFTER_MERGE) {
        merge(world, index, 2);
    } else if (!chunk->live || (chunk->count == CHUNK_AGENTS && chunk->live <= CHUNK_AGENTS / 2)) {
        merge(world, index, 1);
    } else if (is_due(world, chunk->trims)) {
        record_trim(world, &chunk->trims, chunk_trim(chunk));
        if (could_be_uniform(chunk))
            merge(world, index, 1);
    }
}

void compact_step(sim *world)
{
    for (uint32_t looks = world->ordered.count / CHUNKS_PER_LOOK + 1; looks && world->ordered.count && !world->broken;
         looks--) {
        world->compact_cursor = (world->compact_cursor + 1) % world->ordered.count;
        look_at(world, world->compact_cursor);
    }
    if (is_due(world, world->trims))
        record_trim(world, &world->trims, trim_world(world));
    cooldowns_sweep(world);
    if (world->programs.made_since_sweep > PROGRAMS_BETWEEN_SWEEPS)
        programs_sweep(&world->programs);
}
