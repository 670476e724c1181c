#include "daemon/nav/level_queries.h"

static const nav_view *view_for(const world_nav *nav, const path_request *request)
{
    return world_nav_view_for(nav, request->radius, request->half_height);
}

bool agent_query_prepare(const world_nav *nav, const path_request *request, nav_query *query)
{
    const nav_view *view = view_for(nav, request);
    int filter =
        request->filter ? nav_mesh_find_filter(nav_view_mesh(view), span_of(request->filter)) : NAV_DEFAULT_FILTER;
    *query = (nav_query){.view = view, .filter = (uint32_t)filter};
    return filter >= 0;
}

static bool has_walls(void *context, const path_request *request)
{
    return nav_mesh_info(nav_view_mesh(view_for(context, request)))->triangles;
}

/* New agents are refused on a mesh without triangles, but a push can take those away from agents that run. */
static bool is_clear(void *context, const path_request *request, bool scalar)
{
    const nav_view *view = view_for(context, request);
    if (nav_mesh_info(nav_view_mesh(view))->triangles)
        return nav_sight_is_clear(view, request->from, request->to, scalar);
    return nav_raycast((nav_query){.view = view}, request->from, request->to, &(nav_hit){0}) == NAV_YES;
}

static float clear_share(void *context, const path_request *request)
{
    return nav_sight_reach(view_for(context, request), request->from, request->to);
}

static bool wall_within(void *context, const path_request *request, float radius)
{
    return nav_wall_within(view_for(context, request), request->from, radius);
}

static bool project(void *context, const path_request *request, float reach, vec3 *floor)
{
    nav_query query;
    return agent_query_prepare(context, request, &query) &&
           nav_project_point(query, request->from, reach, floor) == NAV_YES;
}

static void walk_straight(void *context, const path_request *request, vec3 *end)
{
    nav_query query;
    nav_hit hit;
    if (agent_query_prepare(context, request, &query) &&
        nav_raycast(query, request->from, request->to, &hit) != NAV_OFF_MESH)
        *end = hit.point;
}

static path_outcome random_point(void *context, uint32_t worker, const path_request *request, float radius,
                                 uint64_t *random, vec3 *point)
{
    nav_query query;
    if (!agent_query_prepare(context, request, &query))
        return PATH_NONE;
    query.scratch = world_nav_scratch(context, worker);
    nav_answer answer = query.scratch ? nav_random_point(query, request->from, radius, random, point) : NAV_NO_MEMORY;
    return answer == NAV_YES ? PATH_COMPLETE : answer == NAV_NO_MEMORY ? PATH_NO_MEMORY : PATH_NONE;
}

static void prefetch_around(void *context, const path_request *request, float radius)
{
    nav_query query;
    if (agent_query_prepare(context, request, &query))
        nav_prefetch_around(query.view, request->from, radius);
}

const sim_level level_queries = {has_walls, is_clear,      clear_share,  wall_within,
                                 project,   walk_straight, random_point, prefetch_around};
