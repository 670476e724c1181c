/* Keeps memory and the cost of a tick in proportion to the agents that are there now. */
#include "core/run/state/agents.h"

enum {
    TICKS_BETWEEN_TRIMS = 32,
    MOST_DOUBLINGS = 8,
    CHUNKS_PER_LOOK = 64, /* A tick looks at one chunk in so many. */
    MOST_AFTER_MERGE = CHUNK_AGENTS * 3 / 4,
    PROGRAMS_BETWEEN_SWEEPS = 64,
    OVERFLOW_SLACK_BYTES = 4096,
};

void roster_collect_overflow(const sim *world, chunk *home, buffer *scratch)
{
    buffer_clear(scratch);
    for (uint32_t place = 0; place < home->count; place++)
        if (home->members[place].program)
            overflow_rehome(chunk_record(home, place), world_program(world, home->members[place].program),
                            &home->overflow, scratch);
    home->overflow.size = 0;
    buffer_put(&home->overflow, scratch->bytes, scratch->size);
    home->failed |= scratch->failed;
    home->overflow_limit = 2 * home->overflow.size + OVERFLOW_SLACK_BYTES;
}

static void move_agents(sim *world, chunk *from, chunk *to)
{
    record *state = world->workspaces[0].before_visit;
    for (uint32_t place = 0; place < from->count && !world->broken; place++) {
        uint32_t number = from->members[place].program;
        if (!number)
            continue;
        memcpy(state, chunk_record(from, place), world_program(world, number)->record_bytes);
        overflow_rehome(state, world_program(world, number), &from->overflow, &to->overflow);
        world->programs.entries.items[number].agents--;
        world->agent_count--;
        seat at;
        world->broken |= !roster_seat(world, to, number, state, &at);
    }
}

static bool is_settled(const chunk *home)
{
    return !home->input_count && !home->has_new_boards && !home->events.count;
}

/* Replaces `count` chunks from `index` by one without holes, or by none if they are empty. */
static void merge(sim *world, uint32_t index, uint32_t count)
{
    chunk **old = &world->ordered.items[index], *merged = chunk_create(&world->chunk_memory);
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
static bool could_be_uniform(const chunk *home)
{
    uint32_t sole = 0;
    BITS_EACH (place, word, CHUNK_WORDS, home->sole_program ? 0 : home->present[word]) {
        if (sole && home->members[place].program != sole)
            return false;
        sole = home->members[place].program;
    }
    return sole;
}

static bool is_due(const sim *world, trim_plan plan)
{
    return world->tick - plan.last_tick >= (uint64_t)TICKS_BETWEEN_TRIMS << plan.doublings;
}

static void note_trim(const sim *world, trim_plan *plan, bool freed)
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
    for (workspace *space = world->workspaces; space < world->workspaces + world->def.executor.workers; space++)
        most_events += space->most_events;
    for (workspace *space = world->workspaces; space < world->workspaces + world->def.executor.workers; space++) {
        if (is_oversized(space->events.capacity, most_events)) {
            ARRAY_FREE(space->events);
            freed = true;
        }
        space->most_events = 0;
    }
    world->most_inputs = 0;
    return freed;
}

static void look_at(sim *world, uint32_t index)
{
    chunk *home = world->ordered.items[index],
          *next = index + 1 < world->ordered.count ? world->ordered.items[index + 1] : NULL;
    if (!is_settled(home))
        return;
    if (next && is_settled(next) && home->live + next->live <= MOST_AFTER_MERGE) {
        merge(world, index, 2);
    } else if (!home->live || (home->count == CHUNK_AGENTS && home->live <= CHUNK_AGENTS / 2)) {
        merge(world, index, 1);
    } else if (is_due(world, home->trims)) {
        note_trim(world, &home->trims, chunk_trim(home));
        if (could_be_uniform(home))
            merge(world, index, 1);
    }
}

void roster_tidy(sim *world)
{
    for (uint32_t looks = world->ordered.count / CHUNKS_PER_LOOK + 1; looks && world->ordered.count && !world->broken;
         looks--) {
        world->tidy_cursor = (world->tidy_cursor + 1) % world->ordered.count;
        look_at(world, world->tidy_cursor);
    }
    if (is_due(world, world->trims))
        note_trim(world, &world->trims, trim_world(world));
    cooldowns_sweep(world);
    if (world->programs.made_since_sweep > PROGRAMS_BETWEEN_SWEEPS)
        programs_sweep(&world->programs);
}
