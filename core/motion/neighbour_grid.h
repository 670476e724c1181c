/* The neighbour grid holds the actors as they were when a step began, sorted by the square cell that each stands in.
 * Walkers read only this of each other, so it does not matter in which order or on which workers they move.
 *
 * The grid wraps round at its edges, so its size follows the number of actors and not that of the level. */
#ifndef CORE_MOTION_NEIGHBOUR_GRID_H
#define CORE_MOTION_NEIGHBOUR_GRID_H

#include "core/base/array.h"
#include "core/base/hints.h"
#include "core/motion/kernels.h"

enum neighbour_flag {
    NEIGHBOUR_WALKS = 1 << 0,     /* It is on its way somewhere. */
    NEIGHBOUR_GIVES_WAY = 1 << 1, /* Copse moves or steers it. */
    NEIGHBOUR_SETTLED = 1 << 2,   /* It stands where its last move_to ended well. */
    /* These two save a look at its walker. */
    NEIGHBOUR_CLIMBS = 1 << 3,
    NEIGHBOUR_FACES_ACTOR = 1 << 4,
};

typedef struct neighbour {
    vec2 velocity, heading; /* What it did in the last step, and what it meant to do. */
    vec2 goal;              /* With NEIGHBOUR_SETTLED, that of its last move_to. */
    uint32_t slot;
    uint8_t flags;
    uint8_t impatience; /* From 0 to MOST_IMPATIENCE. It grows while it makes no headway. */
    uint8_t rank;       /* Drawn at random. Of two that run into each other side by side, the lower waits. */
} neighbour;

enum { MOST_IMPATIENCE = UINT8_MAX };

typedef struct neighbour_grid {
    disc_columns discs;
    ARRAY(float) disc_memory;
    ARRAY(neighbour) neighbours; /* In the order of the discs. */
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

/* Returns the disc's index, at which the caller fills in the columns and the neighbour. */
static inline uint32_t grid_place(neighbour_grid *grid, uint32_t cell)
{
    return grid->ends.items[cell + 1]++;
}

static inline void grid_prefetch_disc(const neighbour_grid *grid, uint32_t disc)
{
    const disc_columns *discs = &grid->discs;
    prefetch(discs->x + disc);
    prefetch(discs->y + disc);
    prefetch(discs->radius + disc);
    prefetch(discs->height + disc);
    prefetch(discs->half_height + disc);
    prefetch(grid->neighbours.items + disc);
}

/* Starts to fetch what a search round that disc reads first: its own cell, and where the rows beside it begin. */
static inline void grid_prefetch(const neighbour_grid *grid, uint32_t disc, vec2 point, uint32_t layer)
{
    grid_prefetch_disc(grid, disc);
    prefetch_at(grid->neighbours.items + disc, -(size_t)LINE_BYTES);
    prefetch_at(grid->neighbours.items + disc, LINE_BYTES);
    uint32_t mask = grid->side - 1, row = grid_line(grid, point.y) + grid_row_shift(layer);
    const uint32_t *column = grid->ends.items + ((grid_line(grid, point.x) + grid_column_shift(layer)) & mask);
    prefetch(column + (size_t)((row - 1) & mask) * grid->side);
    prefetch(column + (size_t)(row & mask) * grid->side);
    prefetch(column + (size_t)((row + 1) & mask) * grid->side);
}

/* Finds the discs that the probe meets. If those are too many it narrows its range, though not below `least_range`, and
 * then drops some. Returns whether it narrowed the range. */
bool grid_find_near(const neighbour_grid *grid, const motion_kernels *kernels, disc_probe *probe, float least_range,
                    near_list *found);
void grid_free(neighbour_grid *grid);

#endif
