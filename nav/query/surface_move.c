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

/* How far the point is from the nearest edge. Negative outside. */
static float depth_inside(const nav_mesh *mesh, mesh_spot spot)
{
    const mesh_polygon *polygon = &mesh->polygons.items[spot.polygon];
    float least = INFINITY;
    for (uint32_t i = 0, before = polygon->corner_count - 1u; i < polygon->corner_count; before = i++) {
        vec3 left = polygon->corners[before], right = polygon->corners[i];
        least = lesser((float)flat_turn(spot.point, left, right) / sqrtf(flat_distance_squared(left, right)), least);
    }
    return least;
}

static bool is_level(const nav_mesh *mesh, const mesh_polygon *polygon)
{
    const mesh_triangle *first = mesh->triangles.items + polygon->first_triangle;
    float height = polygon->corners[0].y;
    for (const mesh_triangle *each = first; each < first + polygon->triangle_count; each++)
        if (each->corners[0].y != height || each->corners[1].y != height || each->corners[2].y != height)
            return false;
    return true;
}

static footing footing_at(const nav_view *view, mesh_spot spot, float depth)
{
    const nav_mesh *mesh = view->mesh;
    const mesh_polygon *polygon = &mesh->polygons.items[spot.polygon];
    bool level = is_level(mesh, polygon);
    spot.point.y = level ? polygon->corners[0].y : mesh_height(mesh, spot.polygon, spot.point);
    /* The margin is for rounding, so that a step within the clearance is one that nav_stride would take as it is. */
    float clear = depth * 0.99f - mesh_hair(mesh) - (fabsf(spot.point.x) + fabsf(spot.point.z)) / (1 << 19);
    return (footing){view_point_out(view, spot.point), spot.polygon,
                     level && clear > 0 ? view_length_out(view, clear) : 0};
}

/* The same where the spot is the world's point `exact`, whose bits must survive a change of unit. */
static footing footing_under(const nav_view *view, mesh_spot spot, float depth, vec3 exact)
{
    footing feet = footing_at(view, spot, depth);
    feet.point = view->up == UP_Z ? (vec3){exact.x, exact.y, feet.point.z} : (vec3){exact.x, feet.point.y, exact.z};
    return feet;
}

footing nav_stand(const nav_view *view, vec3 position)
{
    vec3 point = view_point_in(view, position);
    mesh_spot spot = mesh_nearest(view->mesh, point);
    if (spot.polygon == NAV_NONE)
        return (footing){position, FOOTING_NONE, 0};
    float depth = depth_inside(view->mesh, spot);
    return flat_distance_squared(spot.point, point) > 0 ? footing_at(view, spot, depth)
                                                        : footing_under(view, spot, depth, position);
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
    float depth = depth_inside(mesh, stop);
    if (depth > 0) {
        *feet = footing_under(query.view, stop, depth, to);
        return true;
    }
    ray_end ray = walk_from(query, start, stop.point);
    if (ray.arrived) {
        stop.polygon = ray.polygon;
        *feet = footing_under(query.view, stop, depth_inside(mesh, stop), to);
        return true;
    }
    if (!scratch_begin(query.scratch, mesh))
        return false;
    mesh_spot slid = nearest_within_step(query, start, stop.point);
    /* Round a corner, the nearest point may be further away than the step is long. */
    if (flat_distance_squared(start.point, slid.point) > flat_distance_squared(start.point, stop.point))
        slid = (mesh_spot){start.polygon, flat_nearest_in_polygon(&mesh->polygons.items[start.polygon], stop.point)};
    *feet = footing_at(query.view, slid, 0);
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
