/* The calls of sim.h that find actors and read them. */
#include "core/run/state/sim_state.h"

actor_ref sim_actor_in_slot(const sim *world, uint32_t slot)
{
    actor_ref actor = actors_last_in_slot(&world->actors, slot);
    return actor_is_live(&world->actors, actor) ? actor : (actor_ref){0};
}

uint32_t sim_slot_generation(const sim *world, uint32_t slot)
{
    return actors_last_in_slot(&world->actors, slot).generation;
}

actor_ref sim_find_actor(const sim *world, uint64_t id)
{
    return actors_find(&world->actors, id);
}

actor_ref sim_find_named_actor(const sim *world, span name)
{
    return actors_find_named(&world->actors, name);
}

bool sim_get_actor(const sim *world, actor_ref actor, sim_actor *found, error *err)
{
    const actor_table *actors = &world->actors;
    if (!actors_check(actors, actor, err))
        return false;
    const actor_body *body = &actors->bodies[actor.slot];
    const actor_extra *extra = actors_extra(actors, actor.slot);
    *found = (sim_actor){body->id,
                         span_of(actors_name(actors, actor.slot)),
                         column_get(&actors->positions, actor.slot),
                         column_get(&actors->forwards, actor.slot),
                         body->radius,
                         body->half_height,
                         extra ? extra->class_name : 0};
    return true;
}
