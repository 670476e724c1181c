/* Detail gives each flat polygon the shape of the floor under it, as triangles. A triangle that strays from the floor
 * by more than 1.5 cell heights is split, until none does. */
#ifndef NAV_VOXEL_DETAIL_H
#define NAV_VOXEL_DETAIL_H

#include "nav/detour/build.h"
#include "nav/voxel/regions.h"

/* In the form that Detour takes. A zeroed one is empty. */
typedef struct detail_mesh {
    ARRAY(detour_detail) polygons;
    ARRAY(vec3) vertices; /* For each polygon, its corners and then the others. */
    ARRAY(detour_triangle) triangles;
    uint32_t *cell_at;      /* For each column, a cell of a region that was seen lately. */
    uint32_t latest_region; /* All of its cells are in `cell_at`. */
} detail_mesh;

typedef enum detail_result {
    DETAIL_ADDED,
    DETAIL_TOO_ROUGH, /* The polygon needs so many triangles that queries would be slow. Cut its region. */
    DETAIL_NO_MEMORY,
} detail_result;

/* Adds the next polygon, which is convex and comes from the contour of the given region. */
detail_result detail_add(detail_mesh *mesh, const region_set *set, uint32_t number, const vec3 *corners,
                         uint32_t count);
void detail_free(detail_mesh *mesh);

#endif
