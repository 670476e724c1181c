#include "core/motion/neighbour_grid.h"

#include <string.h>

enum { RADII_PER_CELL = 12, MOST_SIDE = 4096, NEIGHBOUR_LINES = 3 };

bool grid_begin(neighbour_grid *grid, uint32_t most_discs, float usual_radius, bool has_layers)
{
    for (grid->side = 4; grid->side < MOST_SIDE && grid->side * grid->side < most_discs;)
        grid->side *= 2;
    size_t column = (size_t)most_discs + KERNEL_WIDTH, ends = (size_t)grid->side * grid->side + 2;
    uint32_t had = grid->disc_memory.capacity, had_layers = grid->layers.capacity;
    if (!ARRAY_RESERVE(grid->disc_memory, 5 * column) || !ARRAY_RESERVE(grid->neighbours, most_discs) ||
        !ARRAY_RESERVE(grid->ends, ends) || (has_layers && !ARRAY_RESERVE(grid->layers, column)))
        return false;
    float *memory = grid->disc_memory.items;
    memset(memory + had, 0, (grid->disc_memory.capacity - had) * sizeof *memory);
    if (has_layers)
        memset(grid->layers.items + had_layers, 0, (grid->layers.capacity - had_layers) * sizeof(uint32_t));
    grid->discs = (disc_columns){memory,
                                 memory + column,
                                 memory + 2 * column,
                                 memory + 3 * column,
                                 memory + 4 * column,
                                 has_layers ? grid->layers.items : NULL};
    grid->ends.count = (uint32_t)ends;
    memset(grid->ends.items, 0, ends * sizeof *grid->ends.items);
    grid->cells_per_length = 1 / (usual_radius * RADII_PER_CELL);
    grid->largest_radius = 0;
    return true;
}

/* Each count becomes its cell's start, which placing the discs then moves to its end. */
void grid_arrange(neighbour_grid *grid)
{
    uint32_t start = 0, *ends = grid->ends.items;
    for (uint32_t i = 0, count = grid->ends.count; i < count; i++) {
        uint32_t discs = ends[i];
        ends[i] = start;
        start += discs;
    }
}

/* The first line of cells that is within `extent` of the coordinate, and how many there are. */
static inline uint32_t lines_around(const neighbour_grid *grid, float coordinate, float extent, uint32_t shift,
                                    uint32_t *first)
{
    *first = grid_line(grid, coordinate - extent);
    uint32_t more = grid_line(grid, coordinate + extent) - *first;
    *first = (*first + shift) & (grid->side - 1);
    return more < grid->side ? more + 1 : grid->side;
}

static void find_within(const neighbour_grid *grid, const motion_kernels *kernels, const disc_probe *probe,
                        near_list *found)
{
    float extent = probe->range + grid->largest_radius;
    uint32_t side = grid->side, column, row;
    uint32_t columns = lines_around(grid, probe->point.x, extent, grid_column_shift(probe->layer), &column);
    uint32_t rows = lines_around(grid, probe->point.y, extent, grid_row_shift(probe->layer), &row);
    uint32_t end = column + columns < side ? column + columns : side, wrapped = column + columns - end;
    const uint32_t *large = grid->ends.items + (size_t)side * side;
    found->count = 0;
    /* The rows lie far apart in memory, so all are asked for before the first is read. */
    for (uint32_t i = 0; i < rows; i++) {
        uint32_t first = grid->ends.items[(size_t)((row + i) & (side - 1)) * side + column];
        grid_prefetch_disc(grid, first);
        for (size_t line = 1; line <= NEIGHBOUR_LINES; line++)
            prefetch_at(grid->neighbours.items + first, line * LINE_BYTES);
    }
    if (large[0] != large[1])
        kernels->find_near(&grid->discs, large[0], large[1], probe, found);
    for (; rows; rows--, row = (row + 1) & (side - 1)) {
        const uint32_t *starts = grid->ends.items + (size_t)row * side;
        kernels->find_near(&grid->discs, starts[column], starts[end], probe, found);
        if (wrapped)
            kernels->find_near(&grid->discs, starts[0], starts[wrapped], probe, found);
    }
}

bool grid_find_near(const neighbour_grid *grid, const motion_kernels *kernels, disc_probe *probe, float least_range,
                    near_list *found)
{
    find_within(grid, kernels, probe, found);
    bool narrows = found->count > MOST_NEIGHBOURS;
    while (found->count > MOST_NEIGHBOURS && probe->range > least_range) {
        probe->range = most_of(probe->range / 2, least_range);
        find_within(grid, kernels, probe, found);
    }
    found->count = found->count > MOST_NEIGHBOURS ? MOST_NEIGHBOURS : found->count;
    return narrows;
}

void grid_free(neighbour_grid *grid)
{
    ARRAY_FREE(grid->disc_memory);
    ARRAY_FREE(grid->neighbours);
    ARRAY_FREE(grid->layers);
    ARRAY_FREE(grid->ends);
}
