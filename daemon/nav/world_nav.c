#include "daemon/nav/world_nav.h"

#include "core/base/text.h"

const nav_view *terrain_view_for(const terrain *land, float radius, float half_height)
{
    const nav_view *const *views = (const nav_view *const *)land->views.items;
    return views[land->views.count == 1 ? 0 : nav_view_choose(views, land->views.count, radius, 2 * half_height)];
}

nav_scratch *terrain_scratch(const terrain *land, uint32_t worker)
{
    nav_scratch **own = &land->scratches.items[worker];
    if (!*own)
        *own = nav_scratch_new();
    return *own;
}

/* ---- For the simulation. A filter that the agent's mesh lacks allows nothing. ---- */

static bool prepare_query(const terrain *land, const path_request *request, nav_query *query)
{
    const nav_view *view = terrain_view_for(land, request->radius, request->half_height);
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
    query.scratch = terrain_scratch(context, worker);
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

void terrain_choose_meshes(terrain *land, name_table *meshes)
{
    name_table former = land->meshes;
    land->meshes = *meshes;
    land->meshes_changed = true;
    *meshes = former;
}

bool terrain_has_area(const terrain *land, span area)
{
    ARRAY_EACH (view, land->views)
        if (nav_mesh_find_area(nav_view_mesh(*view), area) >= 0)
            return true;
    return false;
}

bool terrain_set_area(terrain *land, span area, bool open)
{
    ARRAY_EACH (closed, land->closed_areas) {
        if (!text_equal_folded(span_of(*closed), area))
            continue;
        if (open) {
            free(*closed);
            *closed = land->closed_areas.items[--land->closed_areas.count];
            land->areas_changed = true;
        }
        return true;
    }
    if (open)
        return true;
    char *name = strndup(area.bytes, area.size);
    if (!name || !ARRAY_PUSH(land->closed_areas, name)) {
        free(name);
        return false;
    }
    land->areas_changed = true;
    return true;
}

static void free_views(terrain *land)
{
    ARRAY_EACH (view, land->views)
        nav_view_free(*view);
    ARRAY_FREE(land->views);
}

static bool has_same_meshes(const terrain *land, const revision *source)
{
    uint32_t count = 0;
    ARRAY_EACH (name, land->meshes.texts) {
        const nav_mesh *mesh = revision_find_nav(source, *name);
        if (mesh && (count == land->views.count || nav_view_mesh(land->views.items[count++]) != mesh))
            return false;
    }
    return count == land->views.count;
}

/* A failure leaves the old ones. */
static bool replace_views(terrain *land, terrain_setting setting, error *err)
{
    terrain fresh = {0};
    if (!ARRAY_RESERVE(land->scratches, setting.workers))
        return FAIL_MEMORY(err);
    while (land->scratches.count < setting.workers)
        land->scratches.items[land->scratches.count++] = NULL;
    ARRAY_EACH (name, land->meshes.texts) {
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
    free_views(land);
    land->views = fresh.views;
    land->areas_changed = true;
    return true;
}

static bool close_areas(const terrain *land, nav_view *view, error *err)
{
    uint64_t closed = 0;
    ARRAY_EACH (name, land->closed_areas) {
        int area = nav_mesh_find_area(nav_view_mesh(view), span_of(*name));
        if (area >= 0)
            closed |= UINT64_C(1) << area;
    }
    return closed == nav_view_closed(view) || nav_view_set_closed(view, closed, err);
}

bool terrain_follow(terrain *land, sim *world, terrain_setting setting, error *err)
{
    if (land->source != setting.source || land->meshes_changed) {
        if (!has_same_meshes(land, setting.source) && !replace_views(land, setting, err))
            return false;
        revision *former = land->source;
        land->source = revision_retain(setting.source);
        revision_release(former);
        land->meshes_changed = false;
    }
    if (!land->areas_changed)
        return true;
    land->hooks = (sim_navigation){land, path_exists, foresee_path, find_path};
    sim_set_navigation(world, land->views.count ? &land->hooks : NULL, setting.replan);
    ARRAY_EACH (view, land->views)
        if (!close_areas(land, *view, err))
            return false;
    land->areas_changed = false;
    return true;
}

void terrain_free(terrain *land)
{
    free_views(land);
    revision_release(land->source);
    ARRAY_EACH (scratch, land->scratches)
        nav_scratch_free(*scratch);
    ARRAY_EACH (name, land->closed_areas)
        free(*name);
    ARRAY_FREE(land->scratches);
    ARRAY_FREE(land->closed_areas);
    names_free(&land->meshes);
    *land = (terrain){0};
}
