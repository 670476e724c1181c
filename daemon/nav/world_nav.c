#include "daemon/nav/world_nav.h"

#include "core/base/text.h"

const nav_view *world_nav_view_for(const world_nav *nav, float radius, float half_height)
{
    const nav_view *const *views = (const nav_view *const *)nav->views.items;
    return views[nav->views.count == 1 ? 0 : nav_view_choose(views, nav->views.count, radius, 2 * half_height)];
}

nav_scratch *world_nav_scratch(const world_nav *nav, uint32_t worker)
{
    nav_scratch **scratch = &nav->scratches.items[worker];
    if (!*scratch)
        *scratch = nav_scratch_new();
    return *scratch;
}

/* ---- For the simulation. A filter that the agent's mesh lacks allows nothing. ---- */

static bool prepare_query(const world_nav *nav, const path_request *request, nav_query *query)
{
    const nav_view *view = world_nav_view_for(nav, request->radius, request->half_height);
    int filter =
        request->filter ? nav_mesh_find_filter(nav_view_mesh(view), span_of(request->filter)) : NAV_DEFAULT_FILTER;
    *query = (nav_query){.view = view, .filter = (uint32_t)filter};
    return filter >= 0;
}

static bool path_exists(void *context, uint32_t worker, const path_request *request, path_query mode)
{
    (void)worker;
    nav_query query;
    return prepare_query(context, request, &query) &&
           nav_path_exists(query, mode, request->from, request->to) == NAV_YES;
}

static path_outcome foresee_path(void *context, uint32_t worker, const path_request *request)
{
    (void)worker;
    nav_query query;
    if (!prepare_query(context, request, &query))
        return PATH_NONE;
    nav_answer answer = nav_path_exists(query, PATH_REGULAR, request->from, request->to);
    vec3 start;
    if (answer == NAV_NO && nav_nearest_point(query, request->from, 0, &start) == NAV_YES)
        return PATH_PARTIAL;
    return answer == NAV_YES ? PATH_COMPLETE : PATH_NONE;
}

static path_outcome find_path(void *context, uint32_t worker, const path_request *request, point_array *points,
                              uint32_t *work)
{
    nav_query query;
    *work = 1;
    if (!prepare_query(context, request, &query))
        return PATH_NONE;
    query.scratch = world_nav_scratch(context, worker);
    if (!query.scratch)
        return PATH_NO_MEMORY;
    nav_path path;
    nav_answer answer = nav_find_path(query, request->from, request->to, true, &path);
    *work = path.work;
    if (answer == NAV_NO_MEMORY || !ARRAY_RESERVE(*points, path.count))
        return PATH_NO_MEMORY;
    if (!path.count)
        return PATH_NONE;
    memcpy(points->items, path.points, path.count * sizeof *path.points);
    points->count = path.count;
    return answer == NAV_YES ? PATH_COMPLETE : PATH_PARTIAL;
}

/* ---- Meshes and areas ---- */

void world_nav_choose_meshes(world_nav *nav, name_table *meshes)
{
    name_table former = nav->meshes;
    nav->meshes = *meshes;
    nav->meshes_changed = true;
    *meshes = former;
}

bool world_nav_has_area(const world_nav *nav, span area)
{
    ARRAY_EACH (view, nav->views)
        if (nav_mesh_find_area(nav_view_mesh(*view), area) >= 0)
            return true;
    return false;
}

bool world_nav_set_area(world_nav *nav, span area, bool open)
{
    ARRAY_EACH (closed, nav->closed_areas) {
        if (!text_equal_folded(span_of(*closed), area))
            continue;
        if (open) {
            free(*closed);
            *closed = nav->closed_areas.items[--nav->closed_areas.count];
            nav->areas_changed = true;
        }
        return true;
    }
    if (open)
        return true;
    char *name = strndup(area.bytes, area.size);
    if (!name || !ARRAY_PUSH(nav->closed_areas, name)) {
        free(name);
        return false;
    }
    nav->areas_changed = true;
    return true;
}

static void free_views(world_nav *nav)
{
    ARRAY_EACH (view, nav->views)
        nav_view_free(*view);
    ARRAY_FREE(nav->views);
}

static bool has_same_meshes(const world_nav *nav, const revision *source)
{
    uint32_t count = 0;
    ARRAY_EACH (name, nav->meshes.texts) {
        const nav_mesh *mesh = revision_find_nav(source, *name);
        if (mesh && (count == nav->views.count || nav_view_mesh(nav->views.items[count++]) != mesh))
            return false;
    }
    return count == nav->views.count;
}

/* A failure leaves the old ones. */
static bool replace_views(world_nav *nav, world_nav_source setting, error *err)
{
    world_nav fresh = {0};
    if (!ARRAY_RESERVE(nav->scratches, setting.workers))
        return FAIL_MEMORY(err);
    while (nav->scratches.count < setting.workers)
        nav->scratches.items[nav->scratches.count++] = NULL;
    ARRAY_EACH (name, nav->meshes.texts) {
        const nav_mesh *mesh = revision_find_nav(setting.source, *name);
        if (!mesh)
            continue;
        nav_view *view = nav_view_new(mesh, setting.up, setting.unit, err);
        if (!view || !(ARRAY_PUSH(fresh.views, view) || FAIL_MEMORY(err))) {
            nav_view_free(view);
            free_views(&fresh);
            return false;
        }
    }
    free_views(nav);
    nav->views = fresh.views;
    nav->areas_changed = true;
    return true;
}

static bool close_areas(const world_nav *nav, nav_view *view, error *err)
{
    uint64_t closed = 0;
    ARRAY_EACH (name, nav->closed_areas) {
        int area = nav_mesh_find_area(nav_view_mesh(view), span_of(*name));
        if (area >= 0)
            closed |= UINT64_C(1) << area;
    }
    return closed == nav_view_closed(view) || nav_view_set_closed(view, closed, err);
}

bool world_nav_follow(world_nav *nav, sim *simulation, world_nav_source setting, error *err)
{
    if (nav->source != setting.source || nav->meshes_changed) {
        if (!has_same_meshes(nav, setting.source) && !replace_views(nav, setting, err))
            return false;
        revision *former = nav->source;
        nav->source = revision_retain(setting.source);
        revision_release(former);
        nav->meshes_changed = false;
    }
    if (!nav->areas_changed)
        return true;
    nav->hooks = (sim_navigation){nav, path_exists, foresee_path, find_path};
    sim_set_navigation(simulation, nav->views.count ? &nav->hooks : NULL, setting.replan);
    ARRAY_EACH (view, nav->views)
        if (!close_areas(nav, *view, err))
            return false;
    nav->areas_changed = false;
    return true;
}

void world_nav_free(world_nav *nav)
{
    free_views(nav);
    revision_release(nav->source);
    ARRAY_EACH (scratch, nav->scratches)
        nav_scratch_free(*scratch);
    ARRAY_EACH (name, nav->closed_areas)
        free(*name);
    ARRAY_FREE(nav->scratches);
    ARRAY_FREE(nav->closed_areas);
    names_free(&nav->meshes);
    *nav = (world_nav){0};
}
