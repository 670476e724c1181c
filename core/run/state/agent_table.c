#include "core/run/state/agent_table.h"

#include <inttypes.h>

struct chunk *agents_add_chunk(sim *world, uint64_t serial)
{
    uint32_t number = world->chunks.count == world->ordered.count ? world->chunks.count : 0;
    while (number < world->chunks.count && world->chunks.items[number])
        number++;
    size_t count = (size_t)world->chunks.count + 1;
    struct chunk *chunk =
        ARRAY_RESERVE(world->chunks, count) && ARRAY_RESERVE(world->ordered, count) && ARRAY_RESERVE(world->busy, count)
            ? chunk_create(&world->chunk_memory)
            : NULL;
    if (!chunk)
        return NULL;
    chunk->number = number;
    chunk->serial = serial;
    chunk->trims.last_tick = world->tick;
    chunk->changed = chunk->members_changed = true;
    world->chunks.count += number == world->chunks.count;
    world->chunks.items[number] = world->ordered.items[world->ordered.count++] = chunk;
    world->next_serial = serial + 1;
    return chunk;
}

struct chunk *agents_open_chunk(sim *world)
{
    struct chunk *last = world->ordered.count ? world->ordered.items[world->ordered.count - 1] : NULL;
    return last && last->count < CHUNK_AGENTS ? last : agents_add_chunk(world, world->next_serial);
}

bool agents_place(sim *world, struct chunk *chunk, uint32_t number, const agent_state *state, agent_address *at)
{
    ASSERT(chunk->count < CHUNK_AGENTS && actor_is_live(&world->actors, state->actor));
    uint32_t offset, bytes = sim_program(world, number)->state_bytes;
    if (chunk->text_pool.failed || !chunk_allocate(chunk, bytes, &offset))
        return false;
    *at = (agent_address){chunk, chunk->count++};
    chunk->members[at->row] = (member){offset, number};
    /* The number may be that of a freed program, whose agents have all left. */
    chunk->uniform_program =
        !at->row || (chunk->uniform_program == number && chunk->uniform_bytes == bytes) ? number : 0;
    chunk->uniform_bytes = bytes;
    if (!at->row || state->actor.slot < chunk->first_slot)
        chunk->first_slot = state->actor.slot;
    raise_peak(&chunk->last_slot, state->actor.slot);
    bits_add(chunk->present, at->row);
    memcpy(state_of(*at), state, bytes);
    chunk->live++;
    chunk->changed = chunk->members_changed = true;
    chunk_wake_and_drop_polls(chunk, at->row);
    world->actors.rows[state->actor.slot].address = chunk->number * CHUNK_AGENTS + at->row;

    world->programs.entries.items[number].agents++;
    world->agent_count++;
    if (!(world->agent_count & (world->agent_count - 1)))
        for (uint32_t i = 0; i < world->def.executor.workers; i++)
            search_cache_fit(&world->workspaces[i].searches, world->agent_count);
    return true;
}

void agents_resend_keys(agent_address at)
{
    bits_add(at.chunk->output.resend_keys, at.row);
    at.chunk->output.resends_keys = true;
}

bool agents_check_vacant(const sim *world, actor_ref actor, error *err)
{
    return actors_check(&world->actors, actor, err) &&
           (world->actors.rows[actor.slot].address == NO_AGENT ||
            FAIL(err, ERROR_CONFLICT, "actor %" PRIu64 " already has an agent", world->actors.bodies[actor.slot].id));
}
