/* Walking a straight line over a mesh. */
#ifndef NAV_QUERY_RAYCAST_H
#define NAV_QUERY_RAYCAST_H

#include "nav/query/nearest.h"

typedef struct ray_end {
    uint32_t polygon; /* The last one. */
    uint32_t corner;  /* Where the edge starts that stopped it; NAV_NONE if there is none to name. */
    bool arrived;
    float fraction;
    uint32_t work;
    uint64_t areas; /* A bit for each that it has been in. */
} ray_end;

/* Is told where the line leaves each polygon for the next. */
typedef struct ray_watcher {
    void (*leaves)(void *context, uint32_t polygon, vec3 crossing);
    void *context;
} ray_watcher;

/* `from` lies inside `polygon`. Only polygons of the `allowed` areas are entered. */
ray_end mesh_trace(const nav_mesh *mesh, uint64_t allowed, uint32_t polygon, vec3 from, vec3 to, ray_watcher watcher);

static inline ray_end mesh_walk(const nav_mesh *mesh, uint64_t allowed, uint32_t polygon, vec3 from, vec3 to)
{
    return mesh_trace(mesh, allowed, polygon, from, to, (ray_watcher){0});
}

/* Where a game's walk from `from` starts, as query_nearest has it. `target` is in the mesh's axes, and one that is not
 * a usable number gives NAV_OFF_MESH. `*stands_at` is the world's point for a walk that gets nowhere. */
nav_answer ray_find_start(nav_query query, vec3 from, vec3 target, mesh_spot *start, vec3 *stands_at);

/* Whether a walk towards `goal` ended there, and not on a floor above or below. */
bool ray_reached(const nav_mesh *mesh, const ray_end *end, mesh_spot goal);

#endif
