#include "nav/bake/bake.h"

#include "nav/bake/areas.h"
#include "nav/bake/defaults.h"
#include "nav/bake/mirrored.h"
#include "nav/bake/risers.h"
#include "nav/bake/sight.h"
#include "nav/bake/solids.h"
#include "nav/bake/tiles.h"
#include "nav/query/nearest.h"

static bool check_link_end(const bake_config *config, const nav_mesh *mesh, const bake_link *link, bool is_start)
{
    vec3 end = is_start ? link->link.from : link->link.to, nearest = {0};
    if (mesh_nearest(mesh, to_recast_axes(end, config->up)).polygon != NAV_NONE)
        return true;
    nav_view view = {.mesh = mesh, .up = config->up, .world_units = 1, .mesh_units = 1};
    nav_nearest_point((nav_query){.view = &view}, end, INFINITY, &nearest);
    report_error(config->found, link->place,
                 "the link's %s, [%g, %g, %g], is off the mesh; the nearest walkable point is [%g, %g, %g]",
                 is_start ? "start" : "end", end.x, end.y, end.z, nearest.x, nearest.y, nearest.z);
    return false;
}

static void warn_of_empty_areas(const bake_config *config, const nav_mesh *draft, const nav_file *file)
{
    uint64_t used = 1;
    ARRAY_EACH (polygon, draft->polygons)
        used |= UINT64_C(1) << polygon->area;
    ARRAY_EACH (link, file->links)
        used |= UINT64_C(1) << link->area;
    for (uint32_t area = 0; area < file->metadata.area_count; area++)
        if (!(used >> area & 1))
            report_warning(config->found, (source_place){.file = config->level->file},
                           "area '%s' covers no walkable floor, so closing or filtering it does nothing",
                           file->metadata.area_names[area]);
}

/* The file so far, as a mesh. This also proves that it can be loaded. Reports why it gives NULL. */
static nav_mesh *load_draft(const bake_config *config, const nav_file *file)
{
    buffer bytes = {0};
    error err;
    nav_file_write(file, &bytes);
    nav_mesh *draft = !bytes.failed || FAIL_MEMORY(&err) ? nav_mesh_load(buffer_span(&bytes), &err) : NULL;
    if (!draft)
        (void)BAKE_FAIL(config, "%s", err.text);
    buffer_free(&bytes);
    return draft;
}

/* With either winding a face has no front, so nothing is known to be solid or mirrored. */
static bool check_facing(ray_caster *caster, nav_file *file)
{
    const bake_config *config = caster->config;
    if (config->settings->winding == WINDING_EITHER)
        return true;
    nav_mesh *draft = load_draft(config, file);
    bool done = draft && leave_out_solids(caster, draft, file);
    if (done)
        warn_of_mirrored_floors(caster);
    nav_mesh_free(draft);
    return done;
}

static bool add_links(const bake_config *config, nav_file *file)
{
    nav_mesh *draft = load_draft(config, file);
    bool sound = draft;
    for (uint32_t i = 0; draft && i < config->settings->links.count; i++) {
        const bake_link *link = &config->settings->links.items[i];
        sound &= check_link_end(config, draft, link, true);
        sound &= check_link_end(config, draft, link, false);
        sound &= ARRAY_PUSH(file->links, link->link) || BAKE_FAIL(config, "out of memory");
    }
    if (sound)
        warn_of_empty_areas(config, draft, file);
    nav_mesh_free(draft);
    return sound;
}

static bool bake_floors(bake_config *config, ray_caster *caster, nav_file *file)
{
    if (!ray_caster_build(caster, config))
        return BAKE_FAIL(config, "out of memory");
    mark_sloped_risers(caster, config);
    if (!bake_tiles(config, file))
        return false;
    if (!file->tile_sizes.count) {
        explain_nothing_walkable(config);
        return false;
    }
    return check_facing(caster, file) && (!caster->failed || BAKE_FAIL(config, "out of memory"));
}

static bool bake(bake_config *config, nav_file *file, buffer *out)
{
    if (!config_choose_sizes(config) || !config_mark_areas(config))
        return false;
    file->grid = config->grid;
    file->metadata = config->settings->metadata;
    file->metadata.up = config->up;
    file->metadata.unit = config->unit;
    file->metadata.unit_is_guess = config->settings->unit == BAKE_NOT_STATED && !config->level->states_axes;
    file->metadata.agent_radius = config->common.agent_radius;
    file->metadata.agent_height = config->common.agent_height;
    ray_caster caster = {0};
    bool baked = bake_floors(config, &caster, file);
    ray_caster_free(&caster);
    return baked && add_links(config, file) && write_with_sight(config, file, out);
}

bool nav_bake(const nav_level *level, const bake_settings *settings, buffer *out, report *found)
{
    bake_config config = {.level = level, .settings = settings, .found = found};
    nav_file file = {0};
    bool baked = bake(&config, &file, out);
    nav_file_free(&file);
    arena_free(&config.storage);
    return baked;
}
