#include "nav/mesh/mesh.h"

void nav_mesh_free(nav_mesh *mesh)
{
    if (!mesh)
        return;
    for (uint32_t i = 0; i < NAV_MOST_FILTERS; i++)
        connectivity_free(&mesh->open[i]);
    ARRAY_FREE(mesh->polygons);
    ARRAY_FREE(mesh->triangles);
    ARRAY_FREE(mesh->zones);
    ARRAY_FREE(mesh->zone_steps);
    free(mesh->steps);
    free(mesh->first_step);
    free(mesh->area_up_to);
    free(mesh->bvh);
    free(mesh->grid.first);
    free(mesh->grid.entries);
    free(mesh->zone_map);
    hierarchy_free(&mesh->hierarchy);
    occluders_free(&mesh->walls);
    occluders_free(&mesh->volumes);
    free(mesh);
}

const nav_info *nav_mesh_info(const nav_mesh *mesh)
{
    return &mesh->info;
}

const char *nav_mesh_area_name(const nav_mesh *mesh, uint32_t area)
{
    return mesh->metadata.area_names[area];
}

const char *nav_mesh_filter_name(const nav_mesh *mesh, uint32_t filter)
{
    return mesh->metadata.filters[filter].name;
}

int nav_mesh_find_area(const nav_mesh *mesh, span name)
{
    return nav_metadata_find_area(&mesh->metadata, name);
}

int nav_mesh_find_filter(const nav_mesh *mesh, span name)
{
    return nav_metadata_find_filter(&mesh->metadata, name);
}

square_range grid_squares_under(const nav_mesh *mesh, box3 box)
{
    const mesh_grid *grid = &mesh->grid;
    vec3 least = point_minus(box.least, mesh->bvh->bounds.least);
    vec3 most = point_minus(box.most, mesh->bvh->bounds.least);
    return (square_range){grid_line(grid, least.x, grid->columns), grid_line(grid, most.x, grid->columns),
                          grid_line(grid, least.z, grid->rows), grid_line(grid, most.z, grid->rows)};
}
