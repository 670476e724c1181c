/* A flat grid that lists the polygons whose boxes touch each square. It finds the polygon under a point that stands
 * on the mesh, which is the usual case, without a descent of the BVH. */
#ifndef NAV_MESH_GRID_H
#define NAV_MESH_GRID_H

#include "nav/geometry.h"
#include "nav/nav.h"

/* It has a copy of the polygon's box, so that one look at memory rules out most of a square's polygons. */
typedef struct grid_entry {
    box3 bounds;
    uint32_t polygon;
} grid_entry;

typedef struct mesh_grid {
    float squares_per_unit;
    uint32_t columns, rows;
    uint32_t *first; /* In `entries`: per square, and one more. */
    grid_entry *entries;
} mesh_grid;

typedef struct square_range {
    uint32_t first_column, last_column, first_row, last_row;
} square_range;

/* The column or row of a point this far from the mesh's least corner. */
static inline uint32_t grid_line(const mesh_grid *grid, float offset, uint32_t lines)
{
    return (uint32_t)lesser(greater(offset * grid->squares_per_unit, 0), (float)(lines - 1));
}

#endif
