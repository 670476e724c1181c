#include "nav/load/grid_builder.h"

enum { SQUARES_PER_POLYGON = 2, MOST_ENTRIES_PER_POLYGON = 16 };

static const bvh_node *nodes_end(const nav_mesh *mesh)
{
    return mesh->bvh + (size_t)mesh->info.polygons * 2 - 1;
}

static size_t count_entries(const nav_mesh *mesh)
{
    size_t count = 0;
    for (const bvh_node *box = mesh->bvh; box < nodes_end(mesh); box++) {
        square_range range = grid_squares_under(mesh, box->bounds);
        if (box->index & BVH_LEAF)
            count += (size_t)(range.last_column - range.first_column + 1) * (range.last_row - range.first_row + 1);
    }
    return count;
}

/* Coarsens the grid until large or stacked polygons cannot bloat it, and returns the number of entries. */
static size_t choose_squares(nav_mesh *mesh)
{
    vec3 size = point_minus(mesh->bvh->bounds.most, mesh->bvh->bounds.least);
    float squares = (float)mesh->info.polygons * SQUARES_PER_POLYGON;
    float side = greater(greater(sqrtf(size.x * size.z / squares), greater(size.x, size.z) / squares), 1e-6f);
    for (;; side *= 2) {
        mesh->grid = (mesh_grid){1 / side, (uint32_t)(size.x / side) + 1, (uint32_t)(size.z / side) + 1, NULL, NULL};
        size_t entries = count_entries(mesh);
        if (entries <= (size_t)mesh->info.polygons * MOST_ENTRIES_PER_POLYGON)
            return entries;
    }
}

/* The first pass counts each square's entries. The second places them, from the square's end to its start. */
static void enter_leaves(nav_mesh *mesh, bool place)
{
    mesh_grid *grid = &mesh->grid;
    for (const bvh_node *box = mesh->bvh; box < nodes_end(mesh); box++) {
        square_range range = grid_squares_under(mesh, box->bounds);
        for (uint32_t row = range.first_row; box->index & BVH_LEAF && row <= range.last_row; row++) {
            for (uint32_t column = range.first_column; column <= range.last_column; column++) {
                uint32_t *first = &grid->first[row * grid->columns + column];
                if (place)
                    grid->entries[--*first] = (grid_entry){box->bounds, box->index - BVH_LEAF};
                else
                    ++*first;
            }
        }
    }
}

bool mesh_build_grid(nav_mesh *mesh)
{
    mesh_grid *grid = &mesh->grid;
    size_t entries = choose_squares(mesh), squares = (size_t)grid->columns * grid->rows;
    grid->first = calloc(squares + 1, sizeof *grid->first);
    grid->entries = calloc(entries + 1, sizeof *grid->entries);
    if (!grid->first || !grid->entries)
        return false;
    enter_leaves(mesh, false);
    for (size_t i = 0; i < squares; i++)
        grid->first[i + 1] += grid->first[i];
    enter_leaves(mesh, true);
    return true;
}
