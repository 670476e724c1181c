/* Setting an actor's size, tags and class. Like all inputs for actors, these take effect at once. */
#include "core/base/limits.h"
#include "core/run/state/sim_state.h"

bool sim_set_size(sim *world, actor_ref actor, float radius, float half_height, error *err)
{
    if (!actors_check(&world->actors, actor, err) || !actors_check_size(radius, half_height, err))
        return false;
    world->actors.bodies[actor.slot].radius = radius;
    world->actors.bodies[actor.slot].half_height = half_height;
    actors_note_change(&world->actors, actor.slot, CHANGED_BODIES);
    return true;
}

bool sim_set_tags(sim *world, actor_ref actor, const name_id *tags, uint32_t count, error *err)
{
    if (count > LIMIT_ACTOR_TAGS)
        return FAIL(err, ERROR_LIMIT, "%u tags are over an actor's limit of %d", count, LIMIT_ACTOR_TAGS);
    for (uint32_t i = 0; i < count; i++)
        if (!sim_check_name(world, tags[i], err))
            return false;
    actor_extra *extra = actors_extra_to_change(&world->actors, actor, err);
    if (!extra)
        return false;
    if (!ARRAY_RESERVE(extra->tags, count))
        return FAIL_MEMORY(err);
    for (extra->tags.count = 0; extra->tags.count < count; extra->tags.count++)
        extra->tags.items[extra->tags.count] = tags[extra->tags.count];
    return true;
}

bool sim_set_class(sim *world, actor_ref actor, name_id class_name, error *err)
{
    if (class_name && !sim_check_name(world, class_name, err))
        return false;
    actor_extra *extra = actors_extra_to_change(&world->actors, actor, err);
    if (extra)
        extra->class_name = class_name;
    return extra;
}

bool sim_define_class(sim *world, name_id class_name, name_id parent, error *err)
{
    if (!sim_check_name(world, class_name, err) || (parent && !sim_check_name(world, parent, err)))
        return false;
    if (actors_descends(&world->actors, parent, class_name))
        return FAIL(err, ERROR_INVALID, "class %s would descend from itself", sim_text(world, class_name));
    world->actors.changed_bodies = UINT32_MAX;
    return map_put(&world->actors.class_parents, class_name, parent) || FAIL_MEMORY(err);
}
