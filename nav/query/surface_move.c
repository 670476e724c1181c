/* Moving along the surface: a short step that slides along whatever is in its way, as a character controller needs. */
#include "nav/query/flood.h"
#include "nav/query/raycast.h"

/* The circle is the one that has the step as its diameter, so no point in it is further from the target than the start.
 */
static mesh_spot nearest_within_step(nav_query query, mesh_spot start, vec3 target)
{
    const nav_mesh *mesh = query.view->mesh;
    flat_circle around = {point_between(start.point, target, 0.5f),
                          sqrtf(flat_distance_squared(start.point, target)) / 2 + mesh_hair(mesh)};
    uint32_t count = flood_polygons(query, start.polygon, around, false);
    mesh_spot best = start;
    for (const search_item *item = query.scratch->items; item < query.scratch->items + count; item++) {
        vec3 point = flat_nearest_in_polygon(&mesh->polygons.items[item->polygon], target);
        if (flat_distance_squared(point, target) < flat_distance_squared(best.point, target))
            best = (mesh_spot){item->polygon, point};
    }
    return best;
}

nav_answer nav_move_along_surface(nav_query query, vec3 from, vec3 to, vec3 *end)
{
    const nav_mesh *mesh = query.view->mesh;
    vec3 target = view_point_in(query.view, to);
    mesh_spot start;
    nav_answer located = ray_find_start(query, from, target, &start, end);
    if (located != NAV_YES)
        return located;
    ray_end ray = mesh_walk(mesh, query_connectivity(query)->allowed, start.polygon, mesh_inside(mesh, start), target);
    if (!ray.arrived && !scratch_begin(query.scratch, mesh))
        return NAV_NO_MEMORY;
    mesh_spot stop = ray.arrived ? (mesh_spot){ray.polygon, target} : nearest_within_step(query, start, target);
    stop.point.y = mesh_height(mesh, stop.polygon, stop.point);
    *end = view_point_out(query.view, stop.point);
    return flat_distance_squared(stop.point, target) <= mesh_hair(mesh) * mesh_hair(mesh) ? NAV_YES : NAV_NO;
}

/* ---- With a footing ---- */

_Static_assert((int)CLEARING_SIDES >= (int)NAV_MOST_CORNERS, "a clearing has a side for each edge");

/* The margin is for rounding, so that a step into the clearing is one that nav_stride would take as it is. */
static void find_clearing(const nav_view *view, const mesh_polygon *polygon, vec3 point, clearing *area)
{
    float largest = 0, scale = view_length_out(view, 1);
    for (uint32_t i = 0; i < polygon->corner_count; i++)
        largest = greater(fabsf(polygon->corners[i].x) + fabsf(polygon->corners[i].z), largest);
    float margin = mesh_hair(view->mesh) + largest / (1 << 19);
    for (uint32_t i = 0, before = polygon->corner_count - 1u; i < polygon->corner_count; before = i++) {
        vec3 left = polygon->corners[before], right = polygon->corners[i];
        vec3 inward = from_recast_axes((vec3){right.z - left.z, 0, left.x - right.x}, view->up);
        area->x[i] = inward.x;
        area->y[i] = view->up == UP_Z ? inward.y : inward.z;
        area->depth[i] =
            ((float)flat_turn(point, left, right) - margin * (fabsf(area->x[i]) + fabsf(area->y[i]))) * scale;
    }
    for (uint32_t i = polygon->corner_count; i < CLEARING_SIDES; i++)
        area->depth[i] = 1;
}

static footing footing_at(const nav_view *view, mesh_spot spot)
{
    const nav_mesh *mesh = view->mesh;
    const mesh_polygon *polygon = &mesh->polygons.items[spot.polygon];
    spot.point.y = mesh_height(mesh, spot.polygon, spot.point);
    footing feet = {.point = view_point_out(view, spot.point), .polygon = spot.polygon};
    if (polygon->is_level)
        find_clearing(view, polygon, spot.point, &feet.around);
    return feet;
}

/* The same where the spot is the world's point `exact`, whose bits must survive a change of unit. */
static footing footing_under(const nav_view *view, mesh_spot spot, vec3 exact)
{
    footing feet = footing_at(view, spot);
    feet.point = view->up == UP_Z ? (vec3){exact.x, exact.y, feet.point.z} : (vec3){exact.x, feet.point.y, exact.z};
    return feet;
}

footing nav_stand(const nav_view *view, vec3 position)
{
    vec3 point = view_point_in(view, position);
    mesh_spot spot = mesh_nearest(view->mesh, point);
    if (spot.polygon == NAV_NONE)
        return (footing){.point = position, .polygon = FOOTING_NONE};
    return flat_distance_squared(spot.point, point) > 0 ? footing_at(view, spot) : footing_under(view, spot, position);
}

static ray_end walk_from(nav_query query, mesh_spot start, vec3 target)
{
    const nav_mesh *mesh = query.view->mesh;
    uint64_t allowed = query_connectivity(query)->allowed | polygon_area_bit(mesh, start.polygon);
    return mesh_walk(mesh, allowed, start.polygon, mesh_inside(mesh, start), target);
}

bool nav_stride(nav_query query, footing *feet, vec3 to)
{
    const nav_mesh *mesh = query.view->mesh;
    mesh_spot start = {feet->polygon, view_point_in(query.view, feet->point)};
    mesh_spot stop = {feet->polygon, view_point_in(query.view, to)};
    if (feet->polygon >= mesh->info.polygons || !point_usable(start.point) || !point_usable(stop.point)) {
        *feet = nav_stand(query.view, feet->point);
        return true;
    }
    if (flat_contains(mesh_fetch_polygon(mesh, stop.polygon), stop.point)) {
        *feet = footing_under(query.view, stop, to);
        return true;
    }
    ray_end ray = walk_from(query, start, stop.point);
    if (ray.arrived) {
        stop.polygon = ray.polygon;
        *feet = footing_under(query.view, stop, to);
        return true;
    }
    if (!scratch_begin(query.scratch, mesh))
        return false;
    mesh_spot slid = nearest_within_step(query, start, stop.point);
    /* Round a corner, the nearest point may be further away than the step is long. Along a wall it is just as far, and
     * a walker whose step were refused for rounding would stand at that corner for ever. */
    float longest =
        sqrtf(flat_distance_squared(start.point, stop.point)) + flat_rounding(slid.point) + mesh_hair(mesh) / 16;
    if (flat_distance_squared(start.point, slid.point) > longest * longest)
        slid = (mesh_spot){start.polygon, flat_nearest_in_polygon(&mesh->polygons.items[start.polygon], stop.point)};
    *feet = footing_at(query.view, slid);
    return true;
}

bool nav_is_clear(nav_query query, const footing *feet, vec3 to)
{
    const nav_mesh *mesh = query.view->mesh;
    mesh_spot start = {feet->polygon, view_point_in(query.view, feet->point)};
    vec3 target = view_point_in(query.view, to);
    if (feet->polygon >= mesh->info.polygons || !point_usable(start.point) || !point_usable(target))
        return false;
    ray_end ray = walk_from(query, start, target);
    /* Waypoints lie on the mesh's edge, where rounding may stop the ray just short. */
    float missing = (1 - ray.fraction) * sqrtf(flat_distance_squared(start.point, target));
    return missing <= 16 * mesh_hair(mesh) &&
           fabsf(mesh_height(mesh, ray.polygon, target) - target.y) < 2 * mesh_floor_slack(mesh);
}

static bool is_listed(const uint32_t *polygons, uint32_t count, uint32_t polygon)
{
    while (count && polygons[count - 1] != polygon)
        count--;
    return count;
}

bool nav_find_exit(const nav_view *view, const footing *feet, vec3 *open_floor)
{
    enum { MOST_POLYGONS = 32 };
    const nav_mesh *mesh = view->mesh;
    if (!view->closed || feet->polygon >= mesh->info.polygons ||
        !(view->closed & polygon_area_bit(mesh, feet->polygon)))
        return false;
    vec3 point = view_point_in(view, feet->point);
    uint32_t polygons[MOST_POLYGONS] = {feet->polygon}, count = 1;
    float least = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        for (const mesh_step *step = mesh_steps(mesh, polygons[i]); step < mesh_steps(mesh, polygons[i] + 1); step++) {
            if (mesh_is_link(mesh, step->to))
                continue;
            vec3 nearest = flat_nearest_on_segment(point, step->left, step->right);
            if (view->closed & polygon_area_bit(mesh, step->to)) {
                if (count < MOST_POLYGONS && !is_listed(polygons, count, step->to))
                    polygons[count++] = step->to;
            } else if (flat_distance_squared(nearest, point) < least) {
                least = flat_distance_squared(nearest, point);
                *open_floor = view_point_out(view, mesh_inside(mesh, (mesh_spot){step->to, nearest}));
            }
        }
    }
    return least < INFINITY;
}
