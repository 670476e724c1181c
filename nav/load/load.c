/* Loading builds a mesh from a file. It stands above the queries because it uses them to attach links. */
#include "nav/file/nav_file.h"
#include "nav/load/bvh_builder.h"
#include "nav/load/contraction.h"
#include "nav/load/grid_builder.h"
#include "nav/load/zone_finder.h"
#include "nav/mesh/zone_map.h"
#include "nav/query/nearest.h"

typedef struct loose_step {
    uint32_t from;
    mesh_step step;
} loose_step;

typedef struct loader {
    nav_mesh *mesh;
    nav_file file;
    ARRAY(loose_step) steps;
} loader;

static bool take_polygon(void *context, const float *corners, uint32_t corner_count, uint32_t area, bool one_way)
{
    loader *load = context;
    mesh_polygon polygon = {.first_triangle = load->mesh->triangles.count,
                            .corner_count = (uint8_t)corner_count,
                            .area = load->file.area_of[area],
                            .one_way = one_way,
                            .is_level = true};
    memcpy(polygon.corners, corners, corner_count * sizeof(vec3));
    for (uint32_t i = 0; i < NAV_MOST_CORNERS; i++)
        polygon.across[i] = NAV_NONE;
    load->mesh->info.polygons += corner_count > 2;
    return ARRAY_PUSH(load->mesh->polygons, polygon);
}

static bool take_triangle(void *context, const float *corners)
{
    nav_mesh *mesh = ((loader *)context)->mesh;
    mesh_triangle triangle;
    memcpy(triangle.corners, corners, sizeof triangle.corners);
    mesh_polygon *owner = &mesh->polygons.items[mesh->polygons.count - 1];
    owner->triangle_count++;
    for (int i = 0; i < 3; i++)
        owner->is_level &= triangle.corners[i].y == owner->corners[0].y;
    return ARRAY_PUSH(mesh->triangles, triangle);
}

static bool take_step(void *context, uint32_t to, uint32_t corner, const float *left, const float *right)
{
    loader *load = context;
    mesh_step step = {{left[0], left[1], left[2]}, {right[0], right[1], right[2]}, to, 0, (uint8_t)corner};
    return ARRAY_PUSH(load->steps, (loose_step){load->mesh->polygons.count - 1, step});
}

static bool take_tiles(loader *load, error *err)
{
    detour_mesh *joined = nav_file_join(&load->file, err);
    if (!joined)
        return false;
    bool walked = detour_walk(joined, &(detour_visitor){load, take_polygon, take_triangle, take_step});
    detour_free(joined);
    if (!walked)
        return FAIL_MEMORY(err);
    return load->mesh->info.polygons ||
           FAIL(err, ERROR_DOCUMENT, "no polygon has any flags, so none can be walked on; set them before saving");
}

static bool add_link_step(loader *load, uint32_t from, uint32_t to, vec3 at)
{
    return ARRAY_PUSH(load->steps, (loose_step){from, {.left = at, .right = at, .to = to}});
}

/* Detour would drop a link that reaches beyond the next tile, so those of a baked file are attached here. */
static bool attach_link(loader *load, const nav_link *link, error *err)
{
    nav_mesh *mesh = load->mesh;
    mesh_spot start = mesh_nearest(mesh, to_recast_axes(link->from, mesh->metadata.up));
    mesh_spot end = mesh_nearest(mesh, to_recast_axes(link->to, mesh->metadata.up));
    if (start.polygon == NAV_NONE || end.polygon == NAV_NONE)
        return FAIL(err, ERROR_DOCUMENT, "the navigation data is damaged: a link is off the mesh; bake it again");
    uint32_t index = mesh->polygons.count;
    mesh_polygon polygon = {
        .corners = {start.point, end.point}, .corner_count = 2, .area = (uint8_t)link->area, .one_way = link->one_way};
    return (ARRAY_PUSH(mesh->polygons, polygon) && add_link_step(load, start.polygon, index, start.point) &&
            add_link_step(load, index, start.polygon, start.point) &&
            add_link_step(load, index, end.polygon, end.point) &&
            (link->one_way || add_link_step(load, end.polygon, index, end.point))) ||
           FAIL_MEMORY(err);
}

static bool is_same_place(vec3 a, vec3 b)
{
    return a.x == b.x && a.z == b.z;
}

static void note_step_across(mesh_polygon *polygon, const mesh_step *step)
{
    vec3 first = polygon->corners[step->corner], second = polygon_corner_after(polygon, step->corner);
    bool is_whole = is_same_place(step->left, first) && is_same_place(step->right, second);
    uint32_t *across = &polygon->across[step->corner];
    *across = *across == NAV_NONE && is_whole ? step->to : EDGE_IN_PARTS;
}

static bool order_steps(loader *load)
{
    nav_mesh *mesh = load->mesh;
    mesh->first_step = calloc((size_t)mesh->polygons.count + 2, sizeof *mesh->first_step);
    mesh->steps = calloc((size_t)load->steps.count + 1, sizeof *mesh->steps);
    if (!mesh->first_step || !mesh->steps)
        return false;
    ARRAY_EACH (loose, load->steps)
        mesh->first_step[loose->from + 2]++;
    for (uint32_t i = 0; i < mesh->polygons.count; i++)
        mesh->first_step[i + 2] += mesh->first_step[i + 1];
    ARRAY_EACH (loose, load->steps) {
        loose->step.area = mesh->polygons.items[loose->step.to].area;
        mesh->steps[mesh->first_step[loose->from + 1]++] = loose->step;
        if (!mesh_is_link(mesh, loose->from) && !mesh_is_link(mesh, loose->step.to))
            note_step_across(&mesh->polygons.items[loose->from], &loose->step);
    }
    return true;
}

static bool sum_areas(nav_mesh *mesh)
{
    mesh->area_up_to = calloc(mesh->info.polygons, sizeof *mesh->area_up_to);
    double sum = 0;
    for (uint32_t i = 0; mesh->area_up_to && i < mesh->info.polygons; i++) {
        const mesh_polygon *polygon = &mesh->polygons.items[i];
        mesh->area_up_to[i] = sum += outline_area(polygon->corners, polygon->corner_count);
    }
    return mesh->area_up_to;
}

static void bound_areas(nav_mesh *mesh)
{
    for (uint32_t area = 0; area < NAV_MOST_AREAS; area++)
        mesh->area_bounds[area] = BOX_EMPTY;
    ARRAY_EACH (polygon, mesh->polygons)
        for (uint32_t i = 0; i < polygon->corner_count; i++)
            box_include(&mesh->area_bounds[polygon->area], polygon->corners[i]);
}

static void fill_info(nav_mesh *mesh, const nav_file *file)
{
    const nav_metadata *metadata = &mesh->metadata;
    box3 bounds = BOX_EMPTY;
    box_include(&bounds, from_recast_axes(mesh->bvh->bounds.least, metadata->up));
    box_include(&bounds, from_recast_axes(mesh->bvh->bounds.most, metadata->up));
    mesh->info = (nav_info){.from_tile_set = file->from_tile_set,
                            .up = metadata->up,
                            .unit = metadata->unit,
                            .unit_is_guess = metadata->unit_is_guess,
                            .agent_radius = metadata->agent_radius,
                            .agent_height = metadata->agent_height,
                            .least = bounds.least,
                            .most = bounds.most,
                            .tiles = file->tile_sizes.count,
                            .polygons = mesh->info.polygons,
                            .links = mesh->polygons.count - mesh->info.polygons,
                            .islands = mesh->info.islands,
                            .areas = metadata->area_count,
                            .filters = metadata->filter_count,
                            .triangles = soup_triangles(&file->walls)};
}

static bool load_mesh(loader *load, span bytes, error *err)
{
    nav_mesh *mesh = load->mesh;
    if (!nav_file_read(&load->file, bytes, err) || !take_tiles(load, err))
        return false;
    mesh->metadata = load->file.metadata;
    if (!mesh_build_bvh(mesh) || !mesh_build_grid(mesh) || !sum_areas(mesh))
        return FAIL_MEMORY(err);
    ARRAY_EACH (link, load->file.links)
        if (!attach_link(load, link, err))
            return false;
    if (!order_steps(load))
        return FAIL_MEMORY(err);
    if (!mesh_find_zones(mesh, err))
        return false;
    mesh_label_bvh(mesh);
    bound_areas(mesh);
    if (!mesh_build_zone_map(mesh) || !mesh_build_hierarchy(mesh))
        return FAIL_MEMORY(err);
    for (uint32_t i = 0; i < mesh->metadata.filter_count; i++)
        if (!connectivity_build(&mesh->open[i], mesh_zone_graph(mesh), ~mesh->metadata.filters[i].excluded))
            return FAIL_MEMORY(err);
    fill_info(mesh, &load->file);
    return (occluders_build(&mesh->walls, &load->file.walls) && occluders_build(&mesh->volumes, &load->file.volumes)) ||
           FAIL_MEMORY(err);
}

nav_mesh *nav_mesh_load(span bytes, error *err)
{
    loader load = {.mesh = calloc(1, sizeof(nav_mesh))};
    bool loaded = load.mesh ? load_mesh(&load, bytes, err) : FAIL_MEMORY(err);
    nav_file_free(&load.file);
    ARRAY_FREE(load.steps);
    if (loaded)
        return load.mesh;
    nav_mesh_free(load.mesh);
    return NULL;
}
