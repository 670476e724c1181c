/* A floor cell is a place in a column where an agent could stand: a floor with enough headroom. A column has one for
 * each storey, however many there are. Cells of neighbouring columns are joined if the agent can step between them. */
#ifndef NAV_VOXEL_FLOORS_H
#define NAV_VOXEL_FLOORS_H

#include "nav/voxel/raster.h"

#define NO_CELL UINT32_MAX

/* The directions are -X, +Z, +X and -Z: the order in which Recast expects an outline to run. */
enum { DIRECTIONS = 4 };

typedef struct floor_cell {
    float low, high; /* Of the floor within the cell. They differ on a slope. */
    float ceiling;
    float height;                 /* At the cell's centre, with steps smoothed into ramps. */
    uint32_t next[DIRECTIONS];    /* The joined cells, or NO_CELL. */
    float obstacle_x, obstacle_z; /* The nearest wall or ledge, if one is near; otherwise infinite. */
    uint32_t region;              /* From 1; 0 for a cell that is in none. */
    uint16_t x, z;
    uint8_t area; /* AREA_BLOCKED once the cell is known to be off the mesh. */
} floor_cell;

/* A zeroed field is empty. */
typedef struct floor_field {
    const tile_job *job;
    ARRAY(floor_cell) cells; /* By column, and in each from the top down. */
    uint32_t *first;         /* In `cells`: per column, and one more. */
} floor_field;

/* False when memory runs out. Free the field then too. */
bool floors_build(floor_field *field, const raster *pieces);
void floors_free(floor_field *field);

static inline int direction_x(int direction)
{
    return (direction == 2) - (direction == 0);
}

static inline int direction_z(int direction)
{
    return (direction == 1) - (direction == 3);
}

static inline int direction_after(int direction)
{
    return (direction + 1) % DIRECTIONS;
}

/* NULL if there is none, or if `cell` is NULL, so that steps can be chained. */
static inline floor_cell *cell_next(const floor_field *field, const floor_cell *cell, int direction)
{
    return !cell || cell->next[direction] == NO_CELL ? NULL : &field->cells.items[cell->next[direction]];
}

static inline vec3 cell_centre(const floor_cell *cell)
{
    return (vec3){(float)cell->x + 0.5f, cell->height, (float)cell->z + 0.5f};
}

static inline vec3 cell_obstacle(const floor_cell *cell)
{
    return (vec3){cell->obstacle_x, 0, cell->obstacle_z};
}

#endif
