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

bool world_nav_copy_choices(world_nav *to, const world_nav *from)
{
    bool copied = true;
    ARRAY_EACH (name, from->meshes.texts)
        copied = copied && names_intern(&to->meshes, span_of(*name));
    ARRAY_EACH (name, from->closed_areas)
        copied = copied && world_nav_set_area(to, span_of(*name), false);
    return copied;
}

bool world_nav_has_meshes_of(const world_nav *nav, const revision *source)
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
    nav->areas_changed = nav->views_replaced = true;
    return true;
}

/* All views add to one change, by their own numbers for the areas. Where those differ, more agents than need be ask for
 * new paths; but none is missed, not even one that has changed its size, and so its mesh, on the way. */
static bool close_areas(const world_nav *nav, nav_view *view, area_change *change, error *err)
{
    uint64_t closed = 0;
    ARRAY_EACH (name, nav->closed_areas) {
        int area = nav_mesh_find_area(nav_view_mesh(view), span_of(*name));
        if (area >= 0)
            closed |= UINT64_C(1) << area;
    }
    change->closed |= closed & ~nav_view_closed(view);
    change->opened |= ~closed & nav_view_closed(view);
    return nav_view_set_closed(view, closed, err);
}

bool world_nav_follow(world_nav *nav, sim *simulation, world_nav_source setting, error *err)
{
    if (nav->source != setting.source || nav->meshes_changed) {
        if (!world_nav_has_meshes_of(nav, setting.source) && !replace_views(nav, setting, err))
            return false;
        revision *former = nav->source;
        nav->source = revision_retain(setting.source);
        revision_release(former);
        nav->meshes_changed = false;
    }
    if (!nav->areas_changed)
        return true;
    nav->split.view = NULL;
    sim_navigation hooks = setting.hooks_of(nav);
    if (simulation && nav->views_replaced)
        sim_set_navigation(simulation, nav->views.count ? &hooks : NULL, setting.replan);
    area_change change = {0};
    ARRAY_EACH (view, nav->views)
        if (!close_areas(nav, *view, &change, err))
            return false;
    if (setting.replan && !nav->views_replaced)
        sim_change_areas(simulation, change);
    nav->views_replaced = false;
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
    nav_scratch_free(nav->split.scratch);
    ARRAY_FREE(nav->scratches);
    ARRAY_FREE(nav->closed_areas);
    names_free(&nav->meshes);
    *nav = (world_nav){0};
}
