#include "core/run/state/sim_state.h"

#include <inttypes.h>

void sim_for_each(sim *world, uint32_t count, sim_job *job, void *data)
{
    const sim_executor *executor = &world->def.executor;
    if (count > 1 && executor->workers > 1)
        executor->for_each(executor->context, count, job, data);
    else
        for (uint32_t index = 0; index < count; index++)
            job(data, index, 0);
}

bool sim_next_agent(const sim *world, agent_walk *walk)
{
    for (; walk->chunk_index < world->ordered.count; walk->chunk_index++, walk->next_row = 0) {
        struct chunk *chunk = world->ordered.items[walk->chunk_index];
        while (walk->next_row < chunk->count) {
            walk->at = (agent_address){chunk, walk->next_row++};
            if (chunk->members[walk->at.row].program_number)
                return true;
        }
    }
    return false;
}

void sim_fail_no_agent(const sim *world, actor_ref actor, error *err)
{
    if (actors_check(&world->actors, actor, err))
        error_set(err, ERROR_NOT_FOUND, "actor %" PRIu64 " has no agent", world->actors.bodies[actor.slot].id);
}

void output_mark_busy(sim *world, struct chunk *chunk)
{
    if (chunk->busy)
        return;
    chunk->busy = true;

    uint32_t at = world->busy.count++;
    for (; at && world->busy.items[at - 1]->serial > chunk->serial; at--)
        world->busy.items[at] = world->busy.items[at - 1];
    world->busy.items[at] = chunk;
}

void output_adopt_events(const sim *world, struct chunk *chunk)
{
    event_range worker_events = chunk->output.worker_events;
    chunk->output.worker_events.count = 0;
    if (!ARRAY_RESERVE(chunk->output.events, (size_t)chunk->output.events.count + worker_events.count)) {
        chunk->failed = true;
        return;
    }
    for (uint32_t i = 0; i < worker_events.count; i++) {
        const tick_event *event = &worker_events_at(world, worker_events)[i];
        chunk->output.events.items[chunk->output.events.count++] = *event;
        if (!i || event->actor.slot != event[-1].actor.slot)
            chunk_claim_events(chunk, world->actors.rows[event->actor.slot].address % CHUNK_AGENTS,
                               chunk->output.events.count - 1);
    }
}

bool sim_check_walls(const sim *world, const struct program *program, uint32_t slot, error *err)
{
    if (!program->needs_walls || !world->has_navigation)
        return true;
    path_request size = path_request_for(world, slot, (vec3){0}, (vec3){0}, NULL);
    return world->navigation.level->has_walls(world->navigation.context, &size) ||
           FAIL(
               err, ERROR_CONFLICT,
               "tree %s needs walls for sight, but the mesh lacks its level's triangles: bake it again, use `copse nav "
               "add-level`, or give `sense` `walls: false`",
               program->tree.name);
}
