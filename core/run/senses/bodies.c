#include "core/run/senses/bodies.h"

#include "core/run/senses.h"

void sim_set_position_origin(sim *world, bool centres)
{
    actor_table *actors = &world->actors;
    for (uint32_t slot = 0; centres != actors->positions_are_centres && slot < actors->slots; slot += ACTORS_PER_PAGE)
        actors_note_change(actors, slot, CHANGED_BODIES);
    actors->positions_are_centres = centres;
    actors->has_layers_or_patrols |= centres;
}

bool sim_set_layer(sim *world, actor_ref actor, uint32_t layer, error *err)
{
    actor_extra *extra = actors_extra_to_change(&world->actors, actor, err);
    if (!extra)
        return false;
    extra->layer = layer;
    world->actors.has_layers_or_patrols = true;
    return true;
}

bool sim_set_patrol(sim *world, actor_ref actor, const vec3 *points, uint32_t count, error *err)
{
    if (count > LIMIT_PATROL_POINTS)
        return FAIL(err, ERROR_LIMIT, "%u patrol points are over an actor's limit of %d", count, LIMIT_PATROL_POINTS);
    for (uint32_t i = 0; i < count; i++)
        if (!vec3_is_finite(points[i]))
            return FAIL(err, ERROR_INVALID, "patrol point %u is not finite", i);
    actor_extra *extra = actors_extra_to_change(&world->actors, actor, err);
    if (!extra || !(ARRAY_RESERVE(extra->patrol, count) || FAIL_MEMORY(err)))
        return false;
    for (extra->patrol.count = 0; extra->patrol.count < count; extra->patrol.count++)
        extra->patrol.items[extra->patrol.count] = points[extra->patrol.count];
    world->actors.has_layers_or_patrols = true;
    return true;
}

/* The origin of positions. Then for each actor that has any: its place on the page plus 1, its layer and its patrol. */
void body_page_encode(const actor_table *actors, uint32_t page, buffer *out)
{
    buffer_put_u8(out, actors->positions_are_centres);
    for (uint32_t place = 0, slot = page * ACTORS_PER_PAGE; place < ACTORS_PER_PAGE; place++, slot++) {
        const actor_extra *extra = actors_extra(actors, slot);
        if (!extra || bits_has(actors->empty, slot) || !(extra->layer || extra->patrol.count))
            continue;
        buffer_put_varint(out, place + 1);
        buffer_put_u32(out, extra->layer);
        buffer_put_span(out, (span){(const char *)extra->patrol.items, extra->patrol.count * sizeof(vec3)});
    }
    buffer_put_u8(out, 0);
}

bool body_page_restore(sim *world, uint64_t page, reader *in, error *err)
{
    buffer *aligned = &world->workspaces[0].bytes;
    sim_set_position_origin(world, reader_u8(in));
    for (uint64_t place; (place = reader_varint(in));) {
        actor_ref actor = sim_actor_in_slot(world, (uint32_t)(page * ACTORS_PER_PAGE + place - 1));
        uint32_t layer = reader_u32(in);
        span points = reader_span(in);
        buffer_clear(aligned);
        buffer_put(aligned, points.bytes, points.size);
        if (aligned->failed)
            return FAIL_MEMORY(err);
        if (!sim_set_layer(world, actor, layer, err) ||
            !sim_set_patrol(world, actor, (const vec3 *)aligned->bytes, (uint32_t)(points.size / sizeof(vec3)), err))
            return false;
    }
    return true;
}
