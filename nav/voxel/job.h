/* A job is all that is needed to bake one tile. Its points are in Recast's axes and the level's unit. The stages in
 * this folder measure heights in that unit too, but X and Z in cells, from the corner of the tile's border. */
#ifndef NAV_VOXEL_JOB_H
#define NAV_VOXEL_JOB_H

#include "nav/detour/detour.h"
#include "nav/geometry.h"

/* In place of an area. */
enum {
    AREA_NO_FLOOR = 254, /* A wall, a ceiling or a steep slope. An agent steps over it if it is low. */
    AREA_BLOCKED = 255,  /* A floor on which the settings let nobody walk. */
};

/* Whatever lies within `margin` of the outline or inside it, from `bottom` to `top`. */
typedef struct tile_volume {
    const vec3 *outline; /* Its heights do not count. */
    uint32_t count;
    float margin, bottom, top;
    uint8_t area;
} tile_volume;

typedef struct tile_job {
    const detour_grid *grid;
    int x, y;
    int cells;        /* Along a side of the tile. */
    int border_cells; /* Around the tile, where walls still take room from it. */
    float cell_size, cell_height;
    float agent_radius, agent_height, agent_climb;
    const vec3 *vertices;
    const uint32_t *corners; /* Three for each triangle of the level. */
    const uint8_t *areas;    /* One for each. */
    const uint32_t *triangles;
    size_t triangle_count; /* Those that touch this tile or its border. */
    const tile_volume *volumes;
    uint32_t volume_count;
} tile_job;

/* The columns along a side of the tile and its border. */
static inline int job_side(const tile_job *job)
{
    return job->cells + 2 * job->border_cells;
}

/* Heights that differ by less count as equal, so that a step of exactly the agent's climb can be taken. */
static inline float job_rounding(const tile_job *job)
{
    return job->cell_height / 16;
}

/* The level's point for one in cells. Two tiles get the very same numbers for a point on their common side, however
 * far it is from the origin, and Detour joins them only then. */
static inline vec3 job_level_point(const tile_job *job, vec3 point)
{
    double x = (double)point.x + (job->x * job->cells - job->border_cells);
    double z = (double)point.z + (job->y * job->cells - job->border_cells);
    return (vec3){(float)(job->grid->origin[0] + x * job->cell_size), point.y,
                  (float)(job->grid->origin[2] + z * job->cell_size)};
}

#endif
