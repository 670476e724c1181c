/* A volume gives an area to the floor inside a shape that the settings state, such as a door or a pond. */
#ifndef NAV_VOXEL_VOLUMES_H
#define NAV_VOXEL_VOLUMES_H

#include "nav/voxel/floors.h"

/* Marks the cells that erosion has left, with each of the job's volumes in turn. */
void mark_volumes(floor_field *field);

#endif
