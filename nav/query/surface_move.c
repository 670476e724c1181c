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
