#include "core/motion/corridor.h"

void corridor_head_for(walker *own, uint32_t next)
{
    own->state.next = next;
    if (!corridor_is_open(own))
        return;
    own->target = own->corridor.items[next];
    own->leg = next ? vec2_unit(vec2_between(own->corridor.items[next - 1].point, own->target.point)) : (vec2){0};
}

/* Most paths are short, so the memory of a long one is not kept for them. */
static bool resize(walker *own, uint32_t count)
{
    if (count > own->corridor.capacity || is_oversized(own->corridor.capacity, count)) {
        waypoint *moved = reallocarray(own->corridor.items, count, sizeof *moved);
        if (!moved)
            return false;
        own->corridor.items = moved;
        own->corridor.capacity = count;
    }
    own->corridor.count = count;
    return true;
}

bool corridor_take(sim *world, uint32_t slot, const found_path *path, const char *filter)
{
    walker *own = &world->crowd->walkers.items[slot];
    vec2 position = world->actors.positions.horizontal[slot];
    /* A new path is no headway, and takes none away. */
    float gained = corridor_is_open(own) ? own->state.nearest - corridor_rest(own, position) : 0;
    if (!resize(own, path->points.count))
        return false;
    waypoint *points = own->corridor.items;
    for (uint32_t i = path->points.count; i--;) {
        vec3 point = path->points.items[i];
        points[i] = (waypoint){horizontal_part(point, world->def.up), height_part(point, world->def.up), 0, 0};
        if (i + 1 < path->points.count)
            points[i].rest = points[i + 1].rest + vec2_distance(points[i].point, points[i + 1].point);
    }
    ARRAY_EACH (link, path->links)
        if (!(points[link->point].link = sim_name(world, span_of(link->area), NULL)))
            return false;
    own->state.filter = filter ? sim_name(world, span_of(filter), NULL) : 0;
    corridor_head_for(own, path->points.count > 1 && !points[0].link);
    own->state.nearest = corridor_rest(own, position) + gained;
    if (own->state.verdict == WALK_NEEDS_PATH)
        own->state.verdict = WALK_GOES_ON;
    crowd_update_flags(world->crowd, slot);
    crowd_wake(world->crowd, slot);
    return true;
}
