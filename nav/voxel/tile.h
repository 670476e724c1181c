/* Baking one tile, in the stages that Recast made common: raster, floors, erosion, volumes, regions, contours, polygons
 * and detail. Recast makes the polygons. The other stages are Copse's own, because Recast's round walls and floors to
 * whole cells and merge a column's faces, and so cut stairs, shut doors and lose storeys. */
#ifndef NAV_VOXEL_TILE_H
#define NAV_VOXEL_TILE_H

#include "nav/voxel/job.h"

/* Gives a tile in Detour's format. The caller frees `*bytes`, which is NULL if nothing in the tile is walkable. */
bool tile_bake(const tile_job *job, char **bytes, size_t *size, error *err);

#endif
