/* Asking for a mesh's memory ahead of the queries that will read it. Nothing here changes a result.
 *
 * Locating a point reads a square, then its entries, then a polygon, and waits for each. Asking for those of many
 * squares at once leaves three waits in all. */
#include "nav/mesh/mesh.h"
#include "nav/mesh/view.h"
#include "nav/mesh/zone_map.h"

enum { MOST_REACH_SQUARES = 2, MOST_ENTRIES_OF_A_ROW = 32 };

typedef struct entry_run {
    const grid_entry *first, *end;
} entry_run;

static entry_run entries_in_row(const mesh_grid *grid, square_range range, uint32_t row)
{
    const uint32_t *starts = grid->first + (size_t)row * grid->columns;
    uint32_t first = starts[range.first_column], count = starts[range.last_column + 1] - first;
    return (entry_run){grid->entries + first,
                       grid->entries + first + (count < MOST_ENTRIES_OF_A_ROW ? count : MOST_ENTRIES_OF_A_ROW)};
}

static void prefetch_between(const void *first, const void *end)
{
    prefetch_bytes(first, (size_t)((const char *)end - (const char *)first) + LINE_BYTES);
}

void nav_prefetch_around(const nav_view *view, vec3 point, float radius)
{
    const nav_mesh *mesh = view->mesh;
    const mesh_grid *grid = &mesh->grid;
    vec3 centre = view_point_in(view, point);
    if (!point_usable(centre))
        return;
    float reach = lesser(greater(view_length_in(view, radius), 0), MOST_REACH_SQUARES / grid->squares_per_unit);
    square_range range = grid_squares_under(
        mesh, (box3){{centre.x - reach, 0, centre.z - reach}, {centre.x + reach, 0, centre.z + reach}});
    for (size_t row = range.first_row; row <= range.last_row; row++) {
        prefetch(grid->first + row * grid->columns + range.first_column);
        const zone_square *zones = mesh->zone_map + row * grid->columns;
        prefetch_between(zones + range.first_column, zones + range.last_column);
    }
    for (uint32_t row = range.first_row; row <= range.last_row; row++) {
        entry_run run = entries_in_row(grid, range, row);
        prefetch_between(run.first, run.end);
    }
    for (uint32_t row = range.first_row; row <= range.last_row; row++)
        for (entry_run run = entries_in_row(grid, range, row); run.first < run.end; run.first++)
            mesh_fetch_polygon(mesh, run.first->polygon);
}
