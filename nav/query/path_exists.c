/* Whether a path exists: a look-up in the connectivity, and for a straight one a ray. */
#include "nav/mesh/zone_map.h"
#include "nav/query/raycast.h"

/* NAV_NONE if the zone map cannot tell, or if the point may have to move out of an area that is not allowed. */
static uint32_t allowed_zone_at(nav_query query, vec3 point)
{
    const nav_mesh *mesh = query.view->mesh;
    uint32_t zone = zone_map_find(mesh, view_point_in(query.view, point));
    return zone != NAV_NONE && connectivity_allows(query_connectivity(query), mesh->zones.items[zone].area) ? zone
                                                                                                            : NAV_NONE;
}

/* Searches only if the zone is not known yet. */
static nav_answer find_zone(nav_query query, vec3 point, uint32_t *zone)
{
    mesh_spot spot;
    nav_answer located = *zone == NAV_NONE ? query_nearest(query, point, &spot) : NAV_YES;
    if (*zone == NAV_NONE && located == NAV_YES)
        *zone = spot_zone(query.view->mesh, spot);
    return located;
}

static nav_answer any_path_exists(nav_query query, vec3 from, vec3 to)
{
    uint32_t start = allowed_zone_at(query, from), goal = allowed_zone_at(query, to);
    nav_answer first = find_zone(query, from, &start), second = find_zone(query, to, &goal);
    if (first == NAV_OFF_MESH || second == NAV_OFF_MESH)
        return NAV_OFF_MESH;
    return first == NAV_YES && second == NAV_YES && connectivity_joins(query_connectivity(query), start, goal) ? NAV_YES
                                                                                                               : NAV_NO;
}

nav_answer nav_path_exists(nav_query query, path_query mode, vec3 from, vec3 to)
{
    if (mode != PATH_RAYCAST_2D)
        return any_path_exists(query, from, to);
    const nav_mesh *mesh = query.view->mesh;
    const mesh_connectivity *connectivity = query_connectivity(query);
    mesh_spot start, goal;
    nav_answer located = query_nearest_both(query, from, to, &start, &goal);
    if (located != NAV_YES)
        return located;
    if (!connectivity_joins(connectivity, spot_zone(mesh, start), spot_zone(mesh, goal)))
        return NAV_NO;
    ray_end end =
        mesh_walk(mesh, connectivity->allowed, start.polygon, mesh_inside(mesh, start), mesh_inside(mesh, goal));
    return ray_reached(mesh, &end, goal) ? NAV_YES : NAV_NO;
}
