#include "core/run/lifecycle/arrivals.h"

#include "core/groups/contention.h"
#include "core/run/state/input_queue.h"

/* Returns whether the handle still stands in for a missing actor. `field` need not be aligned. */
static bool settle_handle(sim *world, void *field, actor_ref *handle)
{
    uint64_t id;
    memcpy(handle, field, sizeof *handle);
    if (handle->generation != GENERATION_AWAITED)
        return false;
    actor_ref found = actors_id_of(&world->actors, *handle, &id) ? sim_find_actor(world, id) : (actor_ref){0};
    if (found.generation)
        memcpy(field, &found, sizeof found);
    return !found.generation;
}

static void settle_key(sim *world, void *field)
{
    actor_ref handle;
    if (settle_handle(world, field, &handle))
        world->broken |= !map_put(&world->cleared_actors, actor_ref_bits(handle), 1);
}

static void settle_agent(sim *world, agent_address at)
{
    const struct program *program = program_at(world, at);
    for (const program_key *key = program->keys; key < program->keys + program->key_count; key++)
        if (key->type == KEY_ACTOR)
            settle_key(world, state_at(state_of(at), key->offset));
    /* A move_to whose goal is missing fails. */
    for (uint32_t i = 0; i < program->lane_count; i++) {
        move_state *move = state_guided_move(state_of(at), program, i);
        if (move)
            settle_handle(world, &move->goal_actor, &(actor_ref){0});
    }
    /* The next look forgets an actor that is missing. */
    for (const sense_def *sense = program->senses; sense; sense = sense->next) {
        sense_memory *memory = state_memory(state_of(at), sense);
        settle_handle(world, &memory->choice, &(actor_ref){0});
        settle_handle(world, &memory->released, &(actor_ref){0});
        for (uint32_t i = 0; i < memory->count; i++)
            settle_handle(world, &memory->actors[i].actor, &(actor_ref){0});
    }
    /* The target of a claim may have come after the agent. */
    contention_import(world, at);
    contention_follow(world, state_of(at)->actor.slot);
}

/* A shared key takes such a handle to the agent's group, and as a write to the other members. */
static void settle_writes(sim *world)
{
    ARRAY_EACH (each, world->ordered)
        QUEUED_EACH (index, world, *each)
            if (world->inputs.items[index].kind == AGENT_INPUT_KEY && world->inputs.items[index].detail == KEY_ACTOR)
                settle_key(world, &world->inputs.items[index].value);
    ARRAY_EACH (own, world->shared->table.groups)
        ARRAY_EACH (value, own->values)
            if (value->type == KEY_ACTOR)
                settle_key(world, &value->raw);
}

void arrivals_settle(sim *world)
{
    agent_address at;
    ARRAY_EACH (actor, world->arrivals)
        if (sim_find_address(world, *actor, &at, NULL))
            settle_agent(world, at);
    if (world->actors.awaited_ids.count)
        settle_writes(world);
    ARRAY_FREE(world->arrivals);
    ARRAY_FREE(world->actors.awaited_ids);
}
