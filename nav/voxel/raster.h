/* The raster cuts a tile's triangles along a grid of upright columns. Unlike Recast's heightfield it merges and rounds
 * nothing: each piece keeps its triangle, so later stages can tell where in a cell a wall stands or a floor ends. */
#ifndef NAV_VOXEL_RASTER_H
#define NAV_VOXEL_RASTER_H

#include "core/base/array.h"
#include "nav/voxel/job.h"

enum { AXIS_X, AXIS_Y, AXIS_Z };

/* The part of a triangle that lies in one column. */
typedef struct fragment {
    float low, high;
    uint32_t triangle, column;
} fragment;

/* A zeroed raster is empty. Column (x, z) has the number z * job_side + x. */
typedef struct raster {
    const tile_job *job;
    fragment *fragments; /* By column, and in each from the top down. */
    uint32_t *first;     /* In `fragments`: per column, and one more. */
} raster;

/* A convex polygon. Each of a box's six sides can add one corner to a triangle. */
typedef struct clip_polygon {
    double corners[9][3];
    uint32_t count;
} clip_polygon;

/* False when memory runs out. Free the raster then too. */
bool raster_build(raster *out, const tile_job *job);
void raster_free(raster *done);

/* A triangle of the level, with X and Z in cells. */
void raster_triangle(const tile_job *job, uint32_t triangle, clip_polygon *out);
/* The part of a polygon from `least` to `most` along an axis. `out` may be `polygon`. */
void polygon_clip(const clip_polygon *polygon, int axis, double least, double most, clip_polygon *out);

#endif
