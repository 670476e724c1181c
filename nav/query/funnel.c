#include "nav/query/funnel.h"

#include "nav/query/raycast.h"

typedef struct funnel {
    const nav_mesh *mesh;
    path_search *search;
    nav_scratch *scratch;
    uint32_t points, fixed; /* The first `fixed` points stay. */
} funnel;

/* A "place" is a position in the corridor. */
static const mesh_step *step_into(const funnel *pull, uint32_t place)
{
    return scratch_step_into(pull->scratch, pull->mesh, place);
}

static mesh_spot spot_at(const funnel *pull, uint32_t place, vec3 point)
{
    return (mesh_spot){pull->scratch->items[place].polygon, point};
}

/* Those that cost no more than any part of the corridor between two places, so that a short cut is never dearer. */
static uint64_t cheap_areas(const funnel *pull, uint32_t first, uint32_t last)
{
    const float *costs = pull->search->costs;
    float least = costs[pull->mesh->polygons.items[pull->scratch->items[first].polygon].area];
    for (uint32_t place = first + 1; place <= last; place++)
        least = lesser(least, costs[step_into(pull, place)->area]);
    return search_areas_up_to(pull->search, least);
}

static bool can_cut_across(funnel *pull, uint32_t corner, uint32_t place, vec3 point)
{
    uint32_t first = pull->scratch->corners[corner].place;
    mesh_spot from = spot_at(pull, first, pull->scratch->corners[corner].point), to = spot_at(pull, place, point);
    ray_end end = mesh_walk(pull->mesh, cheap_areas(pull, first, place), from.polygon, mesh_inside(pull->mesh, from),
                            mesh_inside(pull->mesh, to));
    pull->search->work += end.work;
    if (!ray_reached(pull->mesh, &end, to))
        return false;
    pull->search->areas |= end.areas;
    return true;
}

/* A corridor can bend round a corner that is no obstacle, such as where four tiles meet. Such waypoints are dropped. */
static void add_point(funnel *pull, uint32_t place, vec3 point)
{
    uint32_t before = pull->points;
    while (pull->points > pull->fixed && can_cut_across(pull, pull->points - 2, place, point))
        pull->points--;
    pull->scratch->corners[pull->points] = (path_corner){point, place, .cut_across = pull->points < before};
    pull->points++;
}

static bool same_flat(vec3 a, vec3 b)
{
    return a.x == b.x && a.z == b.z;
}

/* Adds a stretch on foot, from `start` at place `first` to `goal` at place `last`. */
static void pull_leg(funnel *pull, uint32_t first, uint32_t last, vec3 start, vec3 goal)
{
    pull->fixed = pull->points + 1;
    add_point(pull, first, start);
    vec3 apex = mesh_inside(pull->mesh, spot_at(pull, first, start)), left = apex, right = apex;
    vec3 end = mesh_inside(pull->mesh, spot_at(pull, last, goal));
    for (uint32_t place = first + 1, left_at = first, right_at = first; place <= last + 1; place++) {
        vec3 next_left = place <= last ? step_into(pull, place)->left : end;
        vec3 next_right = place <= last ? step_into(pull, place)->right : end;
        bool open = same_flat(apex, left) || same_flat(apex, right);
        bool past_left = !open && flat_turn(apex, left, next_right) < 0;
        if (past_left || (!open && flat_turn(apex, next_left, right) < 0)) {
            place = past_left ? left_at : right_at;
            apex = left = right = past_left ? left : right;
            if (point_distance(apex, pull->scratch->corners[pull->points - 1].point) > mesh_hair(pull->mesh))
                add_point(pull, place, apex);
            continue;
        }
        if (open || flat_turn(apex, right, next_right) <= 0) {
            right = next_right;
            right_at = place;
        }
        if (open || flat_turn(apex, left, next_left) >= 0) {
            left = next_left;
            left_at = place;
        }
    }
    add_point(pull, last, goal);
}

void funnel_pull(nav_scratch *scratch)
{
    path_search *search = &scratch->path;
    funnel pull = {.mesh = search->mesh, .search = search, .scratch = scratch};
    uint32_t count = search->corridor_count;
    vec3 start = search->start.point;
    search->areas = polygon_area_bit(pull.mesh, search->start.polygon);
    uint32_t first = 0;
    /* A corridor neither starts nor ends on a link. */
    for (uint32_t place = 1; place < count; place++) {
        search->areas |= UINT64_C(1) << step_into(&pull, place)->area;
        if (!mesh_is_link(pull.mesh, pull.scratch->items[place].polygon))
            continue;
        pull_leg(&pull, first, place - 1, start, step_into(&pull, place)->left);
        pull.scratch->corners[pull.points - 1].takes_link = true;
        first = place + 1;
        start = step_into(&pull, first)->left;
    }
    pull_leg(&pull, first, count - 1, start, search->goal.point);
    search->work += count / 2;
    search->corner_count = pull.points;
}
