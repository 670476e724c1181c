#include "nav/query/raycast.h"

/* A corner exactly on the line counts as right of it in every polygon, so the walk cannot circle round one. */
static uint32_t exit_corner(const mesh_polygon *polygon, vec3 from, vec3 to)
{
    uint32_t last = polygon->corner_count - 1u, left = 0; /* A bit for each corner. */
    for (uint32_t i = 0; i <= last; i++)
        left |= (uint32_t)(flat_turn(from, to, polygon->corners[i]) < 0) << i;
    /* The line leaves by an edge that starts left of it and ends right of it. These are the ends of such edges. */
    uint32_t ends = (left << 1 | left >> last) & ~left & ((2u << last) - 1);
    if (!ends)
        return NAV_NONE;
    uint32_t end = (uint32_t)__builtin_ctz(ends);
    return end ? end - 1 : last;
}

static uint32_t polygon_beyond(const nav_mesh *mesh, uint64_t allowed, const ray_end *end, vec3 crossing)
{
    uint32_t across = mesh->polygons.items[end->polygon].across[end->corner];
    if (across != EDGE_IN_PARTS)
        return across != NAV_NONE && allowed >> mesh_fetch_polygon(mesh, across)->area & 1 ? across : NAV_NONE;
    float least = mesh_hair(mesh) + flat_rounding(crossing);
    uint32_t beyond = NAV_NONE;
    least *= least;
    for (const mesh_step *step = mesh_steps(mesh, end->polygon); step < mesh_steps(mesh, end->polygon + 1); step++) {
        if (step->corner != end->corner || mesh_is_link(mesh, step->to) || !(allowed >> step->area & 1))
            continue;
        float miss = flat_distance_squared(crossing, flat_nearest_on_segment(crossing, step->left, step->right));
        if (miss <= least) {
            least = miss;
            beyond = step->to;
        }
    }
    return beyond;
}

ray_end mesh_trace(const nav_mesh *mesh, uint64_t allowed, uint32_t polygon, vec3 from, vec3 to, ray_watcher watcher)
{
    ray_end end = {.polygon = polygon, .corner = NAV_NONE, .arrived = from.x == to.x && from.z == to.z};
    end.areas = polygon_area_bit(mesh, polygon);
    /* A line crosses a convex polygon once, so only a broken mesh could use up the count. */
    while (!end.arrived && end.work++ < mesh->info.polygons) {
        const mesh_polygon *current = &mesh->polygons.items[end.polygon];
        end.corner = exit_corner(current, from, to);
        if (end.corner == NAV_NONE)
            break;
        vec3 left = current->corners[end.corner], right = polygon_corner_after(current, end.corner);
        double before = flat_turn(from, left, right), after = flat_turn(to, left, right);
        end.arrived = after >= 0;
        if (end.arrived)
            break;
        end.fraction = before > 0 ? (float)(before / (before - after)) : 0;
        double off_left = flat_turn(from, to, left), off_right = flat_turn(from, to, right);
        vec3 crossing = point_between(left, right, (float)(off_left / (off_left - off_right)));
        uint32_t beyond = polygon_beyond(mesh, allowed, &end, crossing);
        if (beyond == NAV_NONE)
            break;
        if (watcher.leaves)
            watcher.leaves(watcher.context, end.polygon, crossing);
        end.polygon = beyond;
        end.areas |= polygon_area_bit(mesh, beyond);
    }
    if (end.arrived) {
        end.corner = NAV_NONE;
        end.fraction = 1;
    }
    return end;
}

bool ray_reached(const nav_mesh *mesh, const ray_end *end, mesh_spot goal)
{
    return end->polygon == goal.polygon ||
           (end->arrived && fabsf(mesh_height(mesh, end->polygon, goal.point) - goal.point.y) < mesh_floor_slack(mesh));
}

nav_answer ray_find_start(nav_query query, vec3 from, vec3 target, mesh_spot *start, vec3 *stands_at)
{
    nav_answer located = point_usable(target) ? query_nearest(query, from, start) : NAV_OFF_MESH;
    *stands_at = located == NAV_OFF_MESH ? from : view_point_out(query.view, start->point);
    return located;
}

static vec3 inward_normal(const mesh_polygon *polygon, uint32_t corner)
{
    vec3 left = polygon->corners[corner], right = polygon_corner_after(polygon, corner);
    float length = sqrtf(flat_distance_squared(left, right));
    return length > 0 ? (vec3){(right.z - left.z) / length, 0, (left.x - right.x) / length} : (vec3){0};
}

nav_answer nav_raycast(nav_query query, vec3 from, vec3 to, nav_hit *hit)
{
    const nav_mesh *mesh = query.view->mesh;
    vec3 target = view_point_in(query.view, to);
    mesh_spot start;
    *hit = (nav_hit){0};
    nav_answer located = ray_find_start(query, from, target, &start, &hit->point);
    if (located != NAV_YES)
        return located;
    mesh_spot goal = mesh_nearest(mesh, target);
    bool on_mesh =
        goal.polygon != NAV_NONE && flat_distance_squared(goal.point, target) <= mesh_hair(mesh) * mesh_hair(mesh);
    vec3 origin = mesh_inside(mesh, start), aim = on_mesh ? mesh_inside(mesh, goal) : target;
    ray_end end = mesh_walk(mesh, query_connectivity(query)->allowed, start.polygon, origin, aim);
    if (on_mesh && ray_reached(mesh, &end, goal)) {
        *hit = (nav_hit){.point = view_point_out(query.view, goal.point), .fraction = 1};
        return NAV_YES;
    }
    vec3 stop = point_between(origin, aim, end.fraction);
    stop.y = mesh_height(mesh, end.polygon, stop);
    *hit = (nav_hit){.point = view_point_out(query.view, stop), .fraction = end.fraction};
    if (end.corner != NAV_NONE)
        hit->normal = from_recast_axes(inward_normal(&mesh->polygons.items[end.polygon], end.corner), query.view->up);
    return NAV_NO;
}
