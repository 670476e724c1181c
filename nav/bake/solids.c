#include "nav/bake/solids.h"

#include "nav/detour/build.h"
#include "nav/mesh/surface.h"

/* In agent heights. Rays start at the head, so that they also find a solid that ends some way above the ground. */
#define RAY_HEIGHT 0.9f
/* Of all floor. An enclosed island this large may well be a room that was modelled inside out. */
#define SUSPECT_SHARE 0.25

typedef struct island {
    bool open; /* Some of it is outside every solid, so all of it stays. */
    double area;
    vec3 point;
} island;

static uint32_t island_of(const nav_mesh *mesh, uint32_t polygon)
{
    return mesh->zones.items[mesh->polygons.items[polygon].zone].island;
}

static void survey_islands(ray_caster *caster, const nav_mesh *mesh, island *islands)
{
    for (uint32_t i = 0; i < mesh->info.polygons; i++) {
        const mesh_polygon *polygon = &mesh->polygons.items[i];
        const vec3 *corners = mesh->triangles.items[polygon->first_triangle].corners;
        island *own = &islands[island_of(mesh, i)];
        vec3 head = own->point = triangle_centre(corners[0], corners[1], corners[2]);
        head.y += mesh->metadata.agent_height * RAY_HEIGHT;
        own->open = own->open || !inside_solid(caster, head);
        own->area += outline_area(polygon->corners, polygon->corner_count);
    }
}

/* False if no island is left. */
static bool report_suspects(const bake_config *config, const nav_mesh *mesh, const island *islands)
{
    bool any_open = false;
    for (uint32_t i = 0; i < mesh->info.islands; i++) {
        vec3 at = from_recast_axes(islands[i].point, config->up);
        any_open |= islands[i].open;
        if (!islands[i].open && islands[i].area > SUSPECT_SHARE * mesh->area_up_to[mesh->info.polygons - 1])
            report_warning(config->found, (source_place){.file = config->level->file},
                           "the large floor at [%g, %g, %g] is left out, since the faces around it point outward, as "
                           "those of a solid do; if they are a room or a sky box, flip their normals",
                           at.x, at.y, at.z);
    }
    return any_open || BAKE_FAIL(config, "nothing is walkable: every floor is inside a solid");
}

bool leave_out_solids(ray_caster *caster, const nav_mesh *draft, nav_file *file)
{
    island *islands = calloc(draft->info.islands, sizeof *islands);
    bool *left_out = calloc(draft->info.polygons, sizeof *left_out);
    bool done = (islands && left_out) || BAKE_FAIL(caster->config, "out of memory");
    if (done) {
        survey_islands(caster, draft, islands);
        for (uint32_t i = 0; i < draft->info.polygons; i++)
            left_out[i] = !islands[island_of(draft, i)].open;
        /* A mesh numbers its polygons tile by tile. */
        char *tile = file->tile_bytes.bytes;
        for (uint32_t i = 0, first = 0; i < file->tile_sizes.count; tile += file->tile_sizes.items[i++])
            first += detour_leave_out(tile, left_out + first);
        done = report_suspects(caster->config, draft, islands);
    }
    free(islands);
    free(left_out);
    return done;
}
