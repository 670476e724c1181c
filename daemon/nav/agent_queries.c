#include "daemon/nav/agent_queries.h"

#include "daemon/nav/level_queries.h"
#include "daemon/nav/world_nav.h"

static bool path_exists(void *context, uint32_t worker, const path_request *request, path_query mode)
{
    (void)worker;
    nav_query query;
    return agent_query_prepare(context, request, &query) &&
           nav_path_exists(query, mode, request->from, request->to) == NAV_YES;
}

static path_outcome foresee_path(void *context, uint32_t worker, const path_request *request)
{
    (void)worker;
    nav_query query;
    if (!agent_query_prepare(context, request, &query))
        return PATH_NONE;
    nav_answer answer = nav_path_exists(query, PATH_REGULAR, request->from, request->to);
    vec3 start;
    if (answer == NAV_NO && nav_nearest_point(query, request->from, 0, &start) == NAV_YES)
        return PATH_PARTIAL;
    return answer == NAV_YES ? PATH_COMPLETE : PATH_NONE;
}

static bool same_point(vec3 a, vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool is_split_search(const split_search *split, nav_query query, nav_path_request request)
{
    return split->view == query.view && split->filter == query.filter &&
           same_point(split->request.from, request.from) && same_point(split->request.to, request.to) &&
           split->request.avoided_areas == request.avoided_areas;
}

/* Goes on with the search that was split if this is the same one, and otherwise begins anew. The answer is the same. */
static nav_answer search_resumably(split_search *split, nav_query query, nav_path_request request, uint32_t most_work,
                                   nav_path *path)
{
    if (!split->scratch && !(split->scratch = nav_scratch_new()))
        return NAV_NO_MEMORY;
    query.scratch = split->scratch;
    if (!is_split_search(split, query, request))
        nav_begin_path(query, request);
    nav_answer answer = nav_continue_path(query, most_work, path);
    *split = (split_search){split->scratch, answer == NAV_UNFINISHED ? query.view : NULL, query.filter, request};
    return answer;
}

static nav_answer search_once(nav_query query, nav_path_request request, uint32_t most_work, nav_path *path)
{
    if (!query.scratch)
        return NAV_NO_MEMORY;
    nav_begin_path(query, request);
    return nav_continue_path(query, most_work, path);
}

static bool copy_path(const nav_mesh *mesh, const nav_path *path, found_path *copy)
{
    if (!ARRAY_RESERVE(copy->points, path->count) || !ARRAY_RESERVE(copy->links, path->link_count))
        return false;
    memcpy(copy->points.items, path->points, path->count * sizeof *path->points);
    copy->points.count = path->count;
    for (uint32_t i = 0; i < path->link_count; i++)
        copy->links.items[i] = (found_link){path->links[i].point, nav_mesh_area_name(mesh, path->links[i].area)};
    copy->links.count = path->link_count;
    copy->areas = path->areas;
    copy->detour = path->detour;
    return true;
}

static path_outcome find_path(void *context, uint32_t worker, const path_request *request, path_limits limits,
                              found_path *found)
{
    static const path_outcome outcomes[] = {
        [NAV_NO] = PATH_NONE,         [NAV_YES] = PATH_COMPLETE,        [NAV_OFF_MESH] = PATH_NONE,
        [NAV_PARTIAL] = PATH_PARTIAL, [NAV_NO_MEMORY] = PATH_NO_MEMORY, [NAV_UNFINISHED] = PATH_UNFINISHED};
    world_nav *nav = context;
    nav_query query;
    if (!agent_query_prepare(nav, request, &query))
        return PATH_NONE;
    query.scratch = world_nav_scratch(nav, worker);
    nav_path_request asked = {request->from, request->to, .allow_partial = true, .avoided_areas = limits.avoided_areas};
    nav_path path = {0};
    nav_answer answer = limits.resumable ? search_resumably(&nav->split, query, asked, limits.most_work, &path)
                                         : search_once(query, asked, limits.most_work, &path);
    found->work = path.work;
    return path.count && !copy_path(nav_view_mesh(query.view), &path, found) ? PATH_NO_MEMORY : outcomes[answer];
}

static bool may_shorten(void *context, const path_request *request, uint64_t areas, float detour)
{
    nav_query query;
    return agent_query_prepare(context, request, &query) &&
           nav_areas_may_shorten(query, areas, request->from, request->to, detour);
}

static void stand(void *context, const path_request *request, footing *feet)
{
    *feet = nav_stand(world_nav_view_for(context, request->radius, request->half_height), request->to);
}

static bool stride(void *context, uint32_t worker, const path_request *request, footing *feet)
{
    nav_query query;
    if (!agent_query_prepare(context, request, &query))
        return true;
    query.scratch = world_nav_scratch(context, worker);
    return query.scratch && nav_stride(query, feet, request->to);
}

static bool is_clear(void *context, const path_request *request, const footing *feet)
{
    nav_query query;
    return agent_query_prepare(context, request, &query) && nav_is_clear(query, feet, request->to);
}

static bool find_exit(void *context, const path_request *request, const footing *feet, vec3 *open_floor)
{
    return nav_find_exit(world_nav_view_for(context, request->radius, request->half_height), feet, open_floor);
}

sim_navigation agent_queries_of(world_nav *nav)
{
    return (sim_navigation){nav,   path_exists, foresee_path, find_path, may_shorten, &level_queries,
                            stand, stride,      is_clear,     find_exit};
}
