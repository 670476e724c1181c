/* Finding a path, in stages: a straight walk if the goal is in sight, else A* for a while, else the hierarchy. The
 * corridor of polygons that a search finds is then pulled straight and laid on the floor. */
#include "nav/query/astar.h"
#include "nav/query/funnel.h"
#include "nav/query/hierarchy_search.h"
#include "nav/query/path_heights.h"
#include "nav/query/raycast.h"

enum {
    LOCATING_WORK = 16, /* Locating both ends takes about as long as visiting this many polygons. */
    ASTAR_WORK = 128,   /* A goal that A* has not found by then is far. */
};

/* Those of the allowed areas that no other is cheaper than. No way costs less than a straight one over these. */
static uint64_t cheapest_areas(const path_search *search)
{
    float least = INFINITY;
    for (uint32_t area = 0; area < search->mesh->metadata.area_count; area++)
        if (search->allowed >> area & 1)
            least = lesser(least, search->costs[area]);
    return search_areas_up_to(search, least);
}

static bool walk_straight(nav_scratch *scratch)
{
    path_search *search = &scratch->path;
    const nav_mesh *mesh = search->mesh;
    uint64_t areas = cheapest_areas(search), first_area = polygon_area_bit(mesh, search->start.polygon);
    if (!(areas & first_area))
        return false;
    ray_end end = mesh_walk(mesh, areas, search->start.polygon, mesh_inside(mesh, search->start),
                            mesh_inside(mesh, search->goal));
    search->work += end.work;
    if (!ray_reached(mesh, &end, search->goal))
        return false;
    search->areas = end.areas | polygon_area_bit(mesh, search->goal.polygon);
    search->corridor_count = search->corner_count = 2;
    scratch->items[0].polygon = search->start.polygon;
    scratch->items[1].polygon = search->goal.polygon;
    scratch->corners[0] = (path_corner){.point = search->start.point};
    scratch->corners[1] = (path_corner){.point = search->goal.point, .place = 1, .cut_across = true};
    return true;
}

/* Connectivity tells whether the goal can be reached, so no search floods the mesh for one that cannot. */
static nav_answer locate_ends(nav_query query, nav_path_request request, path_search *search)
{
    const mesh_connectivity *connectivity = query_connectivity(query);
    if (query_nearest_both(query, request.from, request.to, &search->start, &search->goal) == NAV_OFF_MESH)
        return NAV_OFF_MESH;
    if (!(search->allowed & polygon_area_bit(search->mesh, search->start.polygon)))
        return NAV_NO;
    search->allowed &= ~request.avoided_areas | polygon_area_bit(search->mesh, search->start.polygon);
    if (connectivity_joins(connectivity, spot_zone(search->mesh, search->start), spot_zone(search->mesh, search->goal)))
        return NAV_YES;
    if (!request.allow_partial)
        return NAV_NO;
    search->goal = query_nearest_reachable(query, search->start, search->goal.point, &search->work);
    return NAV_PARTIAL;
}

void nav_begin_path(nav_query query, nav_path_request request)
{
    nav_scratch *scratch = query.scratch;
    path_search search = {.mesh = query.view->mesh,
                          .costs = query.view->mesh->metadata.filters[query.filter].costs,
                          .allowed = query_connectivity(query)->allowed,
                          .work = LOCATING_WORK,
                          .stage = STAGE_FAILED};
    search.answer = locate_ends(query, request, &search);
    bool located = search.answer == NAV_YES || search.answer == NAV_PARTIAL;
    if (located && !scratch_begin(scratch, search.mesh))
        search.answer = NAV_NO_MEMORY;
    scratch->path = search;
    if (!located || search.answer == NAV_NO_MEMORY)
        return;
    if (walk_straight(scratch)) {
        scratch->path.stage = STAGE_CORNERS_FOUND;
        return;
    }
    scratch->path.stage = STAGE_ASTAR;
    scratch->path.astar_ends_at = scratch->path.work + ASTAR_WORK;
    astar_begin(scratch);
}

static void take_status(path_search *search, search_status status)
{
    if (status == SEARCH_FOUND)
        search->stage = STAGE_CORRIDOR_FOUND;
    if (status == SEARCH_FAILED) {
        search->stage = STAGE_FAILED;
        search->answer = NAV_NO;
    }
}

static void search_further(nav_scratch *scratch, uint32_t most_work)
{
    path_search *search = &scratch->path;
    if (search->stage == STAGE_ASTAR)
        take_status(search,
                    astar_continue(scratch, most_work < search->astar_ends_at ? most_work : search->astar_ends_at));
    if (search->stage == STAGE_ASTAR && search->work > search->astar_ends_at) {
        search->stage = STAGE_HIERARCHY;
        hierarchy_search_begin(scratch);
    }
    if (search->stage == STAGE_HIERARCHY)
        take_status(search, hierarchy_search_continue(scratch, most_work));
}

/* The points that take a link come in the order of the links in the corridor. */
static bool list_links(nav_scratch *scratch)
{
    const nav_mesh *mesh = scratch->path.mesh;
    const search_item *item = scratch->items;
    scratch->links.count = 0;
    for (uint32_t point = 0; point < scratch->points.count; point++) {
        if (!scratch->takes_link.items[point])
            continue;
        do
            item++;
        while (!mesh_is_link(mesh, item->polygon));
        if (!ARRAY_PUSH(scratch->links, (nav_path_link){point, mesh->polygons.items[item->polygon].area}))
            return false;
    }
    return true;
}

static nav_path hand_over(nav_query query)
{
    nav_scratch *scratch = query.scratch;
    const path_search *search = &scratch->path;
    vec3 *points = scratch->points.items;
    uint32_t count = scratch->points.count;
    double length = 0;
    for (uint32_t i = 0; i < count; i++) {
        points[i] = view_point_out(query.view, points[i]);
        length += i ? point_distance(points[i - 1], points[i]) : 0;
    }
    float dearest = 1;
    for (uint32_t area = 0; area < search->mesh->metadata.area_count; area++)
        if (search->areas >> area & 1)
            dearest = greater(dearest, search->costs[area]);
    float detour = (float)length * dearest - point_distance(points[0], points[count - 1]);
    return (nav_path){.points = points,
                      .takes_link = scratch->takes_link.items,
                      .links = scratch->links.items,
                      .count = count,
                      .link_count = scratch->links.count,
                      .length = (float)length,
                      .detour = greater(detour, 0),
                      .areas = search->areas,
                      .work = search->work};
}

nav_answer nav_continue_path(nav_query query, uint32_t most_work, nav_path *path)
{
    path_search *search = &query.scratch->path;
    search_further(query.scratch, most_work);
    if (search->stage == STAGE_CORRIDOR_FOUND && search->work <= most_work) {
        funnel_pull(query.scratch);
        search->stage = STAGE_CORNERS_FOUND;
    }
    *path = (nav_path){.work = search->work};
    if (search->stage != STAGE_CORNERS_FOUND)
        return search->stage == STAGE_FAILED ? search->answer : NAV_UNFINISHED;
    if (!path_add_heights(query, search->corner_count, &search->work) || !list_links(query.scratch))
        return NAV_NO_MEMORY;
    *path = hand_over(query);
    return search->answer;
}

nav_answer nav_find_path(nav_query query, vec3 from, vec3 to, bool allow_partial, nav_path *path)
{
    nav_begin_path(query, (nav_path_request){.from = from, .to = to, .allow_partial = allow_partial});
    return nav_continue_path(query, UINT32_MAX, path);
}

static float flat_distance_to_box(vec3 point, const box3 *box)
{
    vec3 nearest = {lesser(greater(point.x, box->least.x), box->most.x), 0,
                    lesser(greater(point.z, box->least.z), box->most.z)};
    return sqrtf(flat_distance_squared(point, nearest));
}

/* No area costs less than 1, so a way through one costs at least the straight lines to its box and on from it. */
bool nav_areas_may_shorten(nav_query query, uint64_t areas, vec3 position, vec3 end, float detour)
{
    const nav_mesh *mesh = query.view->mesh;
    vec3 from = view_point_in(query.view, position), to = view_point_in(query.view, end);
    float to_gain = view_length_in(query.view, detour) - mesh_hair(mesh);
    areas &= query_connectivity(query)->allowed;
    for (uint32_t area = 0; to_gain > 0 && area < mesh->metadata.area_count; area++) {
        const box3 *box = &mesh->area_bounds[area];
        if (areas >> area & 1 &&
            flat_distance_to_box(from, box) + flat_distance_to_box(to, box) < point_distance(from, to) + to_gain)
            return true;
    }
    return false;
}
