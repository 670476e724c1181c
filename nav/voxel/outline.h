/* An outline runs around a region along the sides of its cells. Simplifying it picks the few corners that polygons
 * need. A straight edge may not bring the agent nearer to a wall than erosion allows, nor pinch off a narrow passage.
 */
#ifndef NAV_VOXEL_OUTLINE_H
#define NAV_VOXEL_OUTLINE_H

#include "nav/voxel/regions.h"

/* In place of a region across an edge. The tile's four sides follow ACROSS_TILE_SIDE, by direction. */
#define ACROSS_WALL 0
#define ACROSS_TILE_SIDE (UINT32_MAX - DIRECTIONS)

/* One side of a cell. */
typedef struct outline_edge {
    vec3 end;
    const floor_cell *inside;
    uint32_t across;
    uint8_t direction; /* Outward. */
    bool kept;         /* Its end is a corner of the simplified outline. */
} outline_edge;

typedef ARRAY(outline_edge) outline;

/* Follows the edge of a cell's region, from the given side of the cell, until it closes. False when memory runs out. */
bool outline_trace(outline *out, const floor_field *field, const floor_cell *start, int direction);
/* Sets `kept`. Two regions keep the same corners along their common border. */
void outline_simplify(outline *traced, const region_set *set);

#endif
