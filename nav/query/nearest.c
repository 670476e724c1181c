#include "nav/query/nearest.h"

/* In agent radii and heights; close to Unreal's default query extent. A mesh can end 1.4 radii from a wall, and an
 * actor that was pushed a little into the wall must still find it. */
#define SIDE_REACH_RADII 1.75f
#define SIDE_REACH_HEIGHTS 0.28f
#define UPRIGHT_REACH_HEIGHTS 1.5f
/* A point up to this high over a floor stands on it. */
#define CENTRE_HEIGHTS 0.6f
/* An actor's centre stays at least this far under its ceiling. */
#define HEAD_HEIGHTS 0.45f

typedef struct search {
    const nav_mesh *mesh;
    vec3 point;
    float side_squared, up, down;          /* How far to look. */
    float within;                          /* If not 0, also at most this far in a straight line. */
    const mesh_connectivity *connectivity; /* If set, only allowed areas count, */
    uint32_t from_zone;                    /* and, unless this is NAV_NONE, only what it leads to. */
    uint32_t work;
} search;

/* The squared distance to a box, or infinity if it is out of reach. Heights between an actor's feet and its centre
 * count as none, so that either finds the floor that it stands on and not a nearer ledge. */
static inline float distance_to(const search *find, const box3 *box)
{
    vec3 p = find->point;
    float x = greater(greater(box->least.x - p.x, p.x - box->most.x), 0);
    float z = greater(greater(box->least.z - p.z, p.z - box->most.z), 0);
    float under = box->least.y - p.y, over = p.y - box->most.y, flat = x * x + z * z;
    if (flat > find->side_squared || under > find->up || over > find->down)
        return INFINITY;
    float y = greater(
        greater(under - mesh_floor_slack(find->mesh), over - find->mesh->metadata.agent_height * CENTRE_HEIGHTS), 0);
    return flat + y * y;
}

static float try_polygon(const search *find, uint32_t index, vec3 *nearest)
{
    const mesh_polygon *polygon = &find->mesh->polygons.items[index];
    if (find->connectivity &&
        (!connectivity_allows(find->connectivity, polygon->area) ||
         (find->from_zone != NAV_NONE && !connectivity_joins(find->connectivity, find->from_zone, polygon->zone))))
        return INFINITY;
    *nearest = flat_nearest_in_polygon(polygon, find->point);
    nearest->y = mesh_height(find->mesh, index, *nearest);
    if (find->within > 0 && point_distance(*nearest, find->point) > find->within)
        return INFINITY;
    return distance_to(find, &(box3){*nearest, *nearest});
}

static mesh_spot find_nearest(search *find)
{
    struct pending {
        uint32_t box;
        float distance;
    } stack[BVH_MOST_DEPTH + 1];
    const bvh_node *nodes = find->mesh->bvh;
    bool any_zone = find->from_zone == NAV_NONE;
    uint32_t zones =
        any_zone ? 0 : find->connectivity->groups[find->connectivity->group_of_zone[find->from_zone]].zones;
    mesh_spot best = {.polygon = NAV_NONE};
    float least = INFINITY;
    stack[0] = (struct pending){0, distance_to(find, &nodes->bounds)};
    for (uint32_t depth = 1; depth && least > 0;) {
        struct pending next = stack[--depth];
        const bvh_node *box = &nodes[next.box];
        if (next.distance >= least || !(any_zone || box->zones & zones))
            continue;
        find->work++;
        if (box->index & BVH_LEAF) {
            mesh_spot spot = {.polygon = box->index - BVH_LEAF};
            float distance = try_polygon(find, spot.polygon, &spot.point);
            if (distance < least) {
                least = distance;
                best = spot;
            }
            continue;
        }
        struct pending first = {next.box + 1, distance_to(find, &box[1].bounds)};
        struct pending second = {box->index, distance_to(find, &nodes[box->index].bounds)};
        stack[depth++] = first.distance <= second.distance ? second : first;
        stack[depth++] = first.distance <= second.distance ? first : second;
    }
    return best;
}

static bool find_underfoot(const search *find, mesh_spot *spot)
{
    const mesh_grid *grid = &find->mesh->grid;
    vec3 point = find->point, offset = point_minus(point, find->mesh->bvh->bounds.least);
    uint32_t square = grid_line(grid, offset.z, grid->rows) * grid->columns + grid_line(grid, offset.x, grid->columns);
    prefetch_at(grid->entries + grid->first[square], LINE_BYTES);
    for (uint32_t i = grid->first[square]; i < grid->first[square + 1]; i++) {
        uint32_t index = grid->entries[i].polygon;
        if (distance_to(find, &grid->entries[i].bounds) > 0 ||
            !flat_contains(mesh_fetch_polygon(find->mesh, index), point))
            continue;
        vec3 floor = {point.x, mesh_height(find->mesh, index, point), point.z};
        if (distance_to(find, &(box3){floor, floor}) == 0) {
            *spot = (mesh_spot){index, floor};
            return true;
        }
    }
    return false;
}

static search usual_search(const nav_mesh *mesh, vec3 point)
{
    float height = mesh->metadata.agent_height;
    float side = greater(mesh->metadata.agent_radius * SIDE_REACH_RADII, height * SIDE_REACH_HEIGHTS);
    return (search){.mesh = mesh,
                    .point = point,
                    .side_squared = side * side,
                    .up = height * UPRIGHT_REACH_HEIGHTS,
                    .down = height * UPRIGHT_REACH_HEIGHTS,
                    .from_zone = NAV_NONE};
}

/* An actor that jumps can come nearer to the floor over its ceiling than to its own. So a floor that is well above the
 * point counts only if there is none below. A point with room for a head over it may have jumped twice the usual reach.
 */
static mesh_spot find_standing_place(search *find)
{
    mesh_spot nearest = find_nearest(find);
    float under = nearest.point.y - find->point.y;
    if (nearest.polygon == NAV_NONE || under <= mesh_floor_slack(find->mesh))
        return nearest;
    find->up = mesh_floor_slack(find->mesh);
    if (under >= find->mesh->metadata.agent_height * HEAD_HEIGHTS)
        find->down *= 2;
    mesh_spot below = find_nearest(find);
    return below.polygon == NAV_NONE ? nearest : below;
}

mesh_spot mesh_nearest(const nav_mesh *mesh, vec3 point)
{
    mesh_spot spot = {.polygon = NAV_NONE};
    search find = usual_search(mesh, point);
    return !point_usable(point) || find_underfoot(&find, &spot) ? spot : find_standing_place(&find);
}

nav_answer query_nearest(nav_query query, vec3 point, mesh_spot *spot)
{
    const nav_mesh *mesh = query.view->mesh;
    *spot = mesh_nearest(mesh, view_point_in(query.view, point));
    if (spot->polygon == NAV_NONE)
        return NAV_OFF_MESH;
    if (connectivity_allows(query_connectivity(query), mesh->polygons.items[spot->polygon].area))
        return NAV_YES;
    /* Only on the same floor: a swimmer is not on the bridge above. */
    search find = usual_search(mesh, spot->point);
    find.up = find.down = 2 * mesh_floor_slack(mesh);
    find.connectivity = query_connectivity(query);
    mesh_spot allowed = find_nearest(&find);
    if (allowed.polygon == NAV_NONE)
        return NAV_NO;
    *spot = allowed;
    return NAV_YES;
}

nav_answer query_nearest_both(nav_query query, vec3 from, vec3 to, mesh_spot *start, mesh_spot *goal)
{
    nav_answer first = query_nearest(query, from, start), second = query_nearest(query, to, goal);
    return first == NAV_YES || second == NAV_OFF_MESH ? second : first;
}

mesh_spot query_nearest_reachable(nav_query query, mesh_spot from, vec3 point, uint32_t *work)
{
    search find = {.mesh = query.view->mesh,
                   .point = point,
                   .side_squared = INFINITY,
                   .up = INFINITY,
                   .down = INFINITY,
                   .connectivity = query_connectivity(query),
                   .from_zone = spot_zone(query.view->mesh, from)};
    mesh_spot nearest = find_nearest(&find);
    *work += find.work;
    return nearest.polygon == NAV_NONE ? from : nearest;
}

nav_answer nav_nearest_point(nav_query query, vec3 point, float radius, vec3 *nearest)
{
    search find = usual_search(query.view->mesh, view_point_in(query.view, point));
    if (!point_usable(find.point) || !(radius >= 0))
        return NAV_OFF_MESH;
    find.connectivity = query_connectivity(query);
    if (radius > 0) {
        find.up = find.down = find.within = view_length_in(query.view, radius);
        find.side_squared = find.within * find.within;
    }
    mesh_spot spot = radius > 0 ? find_nearest(&find) : find_standing_place(&find);
    if (spot.polygon == NAV_NONE)
        return NAV_OFF_MESH;
    *nearest = view_point_out(query.view, spot.point);
    return NAV_YES;
}

nav_answer nav_project_point(nav_query query, vec3 point, float reach, vec3 *floor)
{
    const nav_mesh *mesh = query.view->mesh;
    search find = {.mesh = mesh,
                   .point = view_point_in(query.view, point),
                   .side_squared = mesh_hair(mesh) * mesh_hair(mesh),
                   .up = view_length_in(query.view, reach),
                   .down = view_length_in(query.view, reach),
                   .connectivity = query_connectivity(query),
                   .from_zone = NAV_NONE};
    mesh_spot spot;
    if (!point_usable(find.point))
        return NAV_OFF_MESH;
    if (!find_underfoot(&find, &spot) ||
        !connectivity_allows(find.connectivity, mesh->polygons.items[spot.polygon].area))
        spot = find_nearest(&find);
    if (spot.polygon == NAV_NONE)
        return NAV_OFF_MESH;
    *floor = view_point_out(query.view, spot.point);
    return NAV_YES;
}
