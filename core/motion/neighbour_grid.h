/* The neighbour grid holds the actors as they were when a step began, sorted by the square cell that each stands in.
 * Walkers read only this of each other, so it does not matter in which order or on which workers they move.
 *
 * The grid wraps round at its edges, so its size follows the number of actors and not that of the level. */
#ifndef CORE_MOTION_NEIGHBOUR_GRID_H
#define CORE_MOTION_NEIGHBOUR_GRID_H

#include "core/base/array.h"
#include "core/motion/kernels.h"

typedef struct neighbour_grid {
    disc_columns discs;
    ARRAY(float) disc_memory;
    ARRAY(neighbour) neighbours;
    ARRAY(uint32_t) layers;
    /* Where each cell's discs end, after a 0. One more cell holds those that are too large for the others. */
    ARRAY(uint32_t) ends;
    uint32_t side; /* In cells: a power of two. */
    float cells_per_length, largest_radius;
} neighbour_grid;

/* To fill it: grid_begin; grid_count for each disc; grid_arrange; grid_place for the same discs. False when memory runs
 * out. */
bool grid_begin(neighbour_grid *grid, uint32_t most_discs, float usual_radius, bool has_layers);

static inline uint32_t grid_line(const neighbour_grid *grid, float coordinate)
{
    const float limit = 0x1p30F;
    float line = least_of(most_of(coordinate * grid->cells_per_length, -limit), limit);
    int32_t whole = (int32_t)line;
    return (uint32_t)(whole - ((float)whole > line));
}

/* Layers lie on top of each other in the level, so each is shifted to other cells. */
static inline uint32_t grid_column_shift(uint32_t layer)
{
    return layer * UINT32_C(0x9E3779B1) >> 8;
}

static inline uint32_t grid_row_shift(uint32_t layer)
{
    return layer * UINT32_C(0x85EBCA77) >> 12;
}

/* Returns the disc's cell. */
static inline uint32_t grid_count(neighbour_grid *grid, vec2 point, float radius, uint32_t layer)
{
    uint32_t mask = grid->side - 1, cell = grid->side * grid->side;
    if (radius * grid->cells_per_length < 0.25F) {
        cell = ((grid_line(grid, point.y) + grid_row_shift(layer)) & mask) * grid->side +
               ((grid_line(grid, point.x) + grid_column_shift(layer)) & mask);
        grid->largest_radius = most_of(radius, grid->largest_radius);
    }
    grid->ends.items[cell + 1]++;
    return cell;
}

void grid_arrange(neighbour_grid *grid);

/* The caller fills in what it returns. */
static inline neighbour *grid_place(neighbour_grid *grid, uint32_t cell, vec2 point, float radius, uint32_t layer)
{
    uint32_t index = grid->ends.items[cell + 1]++;
    grid->discs.x[index] = point.x;
    grid->discs.y[index] = point.y;
    grid->discs.radius[index] = radius;
    if (grid->discs.layers)
        grid->layers.items[index] = layer;
    return &grid->neighbours.items[index];
}

/* Finds the discs that the probe meets. If those are too many it narrows its range, though not below `least_range`, and
 * then drops some. */
void grid_find_near(const neighbour_grid *grid, const motion_kernels *kernels, disc_probe probe, float least_range,
                    near_list *found);
void grid_free(neighbour_grid *grid);

#endif
