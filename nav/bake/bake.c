#include "nav/bake/bake.h"

#include "nav/bake/config.h"
#include "nav/query/nearest.h"

#define DEFAULT_SLOPE 45.0f

void bake_settings_init(bake_settings *settings)
{
    *settings = (bake_settings){.up = BAKE_NOT_STATED,
                                .unit = BAKE_NOT_STATED,
                                .radius = BAKE_NOT_STATED,
                                .height = BAKE_NOT_STATED,
                                .climb = BAKE_NOT_STATED,
                                .cell_size = BAKE_NOT_STATED,
                                .cell_height = BAKE_NOT_STATED,
                                .tile_cells = BAKE_NOT_STATED,
                                .slope = DEFAULT_SLOPE};
    nav_legend_add_area(&settings->legend, span_of("ground"));
    nav_legend_add_filter(&settings->legend, span_of(""));
}

void bake_settings_free(bake_settings *settings)
{
    ARRAY_FREE(settings->selectors);
    ARRAY_FREE(settings->volumes);
    ARRAY_FREE(settings->links);
}

static bool check_link_end(const bake_plan *plan, const nav_mesh *mesh, const bake_link *link, bool is_start)
{
    vec3 end = is_start ? link->link.from : link->link.to, nearest = {0};
    if (mesh_locate(mesh, to_recast_axes(end, plan->up)).polygon != NAV_NONE)
        return true;
    nav_view view = {.mesh = mesh, .up = plan->up, .world_units = 1, .mesh_units = 1};
    nav_nearest_point((nav_query){.view = &view}, end, INFINITY, &nearest);
    report_error(plan->found, link->place,
                 "the link's %s, [%g, %g, %g], is off the mesh; the nearest walkable point is [%g, %g, %g]",
                 is_start ? "start" : "end", end.x, end.y, end.z, nearest.x, nearest.y, nearest.z);
    return false;
}

static void warn_of_empty_areas(const bake_plan *plan, const nav_source *source)
{
    uint64_t used = source->tile_areas | 1;
    for (uint32_t i = 0; i < source->links.count; i++)
        used |= UINT64_C(1) << source->links.items[i].area;
    for (uint32_t area = 0; area < source->legend.area_count; area++)
        if (!(used >> area & 1))
            report_warning(plan->found, (source_place){.file = plan->level->file},
                           "area '%s' covers no walkable floor, so closing or filtering it does nothing",
                           source->legend.area_names[area]);
}

/* Loading the result proves that it can be loaded, and gives a mesh to try the links on. */
static bool add_links(const bake_plan *plan, nav_source *source)
{
    buffer draft = {0};
    error err;
    nav_source_write(source, &draft);
    nav_mesh *mesh = !draft.failed || FAIL_MEMORY(&err) ? nav_mesh_load(buffer_span(&draft), &err) : NULL;
    bool sound = mesh || PLAN_FAIL(plan, "%s", err.text);
    for (uint32_t i = 0; mesh && i < plan->settings->links.count; i++) {
        const bake_link *link = &plan->settings->links.items[i];
        sound &= check_link_end(plan, mesh, link, true);
        sound &= check_link_end(plan, mesh, link, false);
        sound &= ARRAY_PUSH(source->links, link->link) || PLAN_FAIL(plan, "out of memory");
    }
    nav_mesh_free(mesh);
    buffer_free(&draft);
    return sound;
}

static bool bake(bake_plan *plan, nav_source *source, buffer *out)
{
    if (!plan_sizes(plan) || !plan_areas(plan) || !plan_bake_tiles(plan, source))
        return false;
    if (!source->tile_sizes.count) {
        plan_explain_nothing(plan);
        return false;
    }
    source->grid = plan->grid;
    source->legend = plan->settings->legend;
    source->legend.up = plan->up;
    source->legend.unit = plan->unit;
    source->legend.unit_is_guess = plan->settings->unit == BAKE_NOT_STATED;
    source->legend.agent_radius = plan->common.agent_radius;
    source->legend.agent_height = plan->common.agent_height;
    if (!add_links(plan, source))
        return false;
    warn_of_empty_areas(plan, source);
    nav_source_write(source, out);
    return !out->failed || PLAN_FAIL(plan, "out of memory");
}

bool nav_bake(const nav_level *level, const bake_settings *settings, buffer *out, report *found)
{
    bake_plan plan = {.level = level, .settings = settings, .found = found};
    nav_source source = {0};
    bool baked = bake(&plan, &source, out);
    nav_source_free(&source);
    arena_free(&plan.storage);
    return baked;
}
