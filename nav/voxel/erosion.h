/* Erosion takes off the mesh every cell that is too near to a wall or a ledge for the agent. It measures to the level's
 * own triangles and not to whole cells, so the room in a door or at a corner does not depend on how the grid lies. */
#ifndef NAV_VOXEL_EROSION_H
#define NAV_VOXEL_EROSION_H

#include "nav/voxel/floors.h"

/* A cell stays if its centre is the agent's radius and this many cells from all obstacles. More would shut doors. */
#define EROSION_MARGIN_CELLS 0.25f
/* So its corners, and the edges of the mesh, are at most this many cells nearer than the radius. */
#define EROSION_ERROR_CELLS 0.46f

/* Also notes the nearest obstacle in the cells along the edge of what stays. False when memory runs out. */
bool erode_floors(floor_field *field, const raster *pieces);

#endif
