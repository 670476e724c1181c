/* Building a tile with the libraries, behind C: Recast divides contours into convex polygons, and Detour writes those
 * in its format. The structs here have the layout of the libraries' plain arrays. */
#ifndef NAV_DETOUR_BUILD_H
#define NAV_DETOUR_BUILD_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "core/base/error.h"

enum { DETOUR_MOST_CORNERS = 6, DETOUR_NO_CORNER = UINT16_MAX };

/* X and Z are in cells, from the tile's corner. */
typedef struct detour_corner {
    int x, y, z, flags;
} detour_corner;

typedef struct detour_contour {
    detour_corner *corners;
    uint32_t count;
    uint8_t area;
} detour_contour;

typedef struct detour_polygon {
    uint16_t corners[DETOUR_MOST_CORNERS], neighbours[DETOUR_MOST_CORNERS];
} detour_polygon;

/* A zeroed one is empty. */
typedef struct detour_polygons {
    struct rcPolyMesh *owner; /* Of the arrays. */
    const uint16_t (*vertices)[3];
    const detour_polygon *polygons;
    const uint16_t *contours; /* The one that each polygon came from. */
    uint32_t vertex_count, count;
} detour_polygons;

/* Fails on anything that Recast logs as an error or a warning, since Recast carries on without the floor concerned.
 * Free the polygons after a failure too. */
bool detour_make_polygons(const detour_contour *contours, uint32_t count, int tile_cells, detour_polygons *out,
                          error *err);
void detour_polygons_free(detour_polygons *polygons);

/* A polygon's share of the detail vertices and triangles. Its vertices start with its own corners. */
typedef struct detour_detail {
    uint32_t first_vertex, vertices, first_triangle, triangles;
} detour_detail;

typedef struct detour_triangle {
    uint8_t corners[3], edge_flags;
} detour_triangle;

/* Points have three numbers each, in Recast's axes and the level's unit. */
typedef struct detour_tile {
    int x, y;
    float cell_size, agent_radius, agent_height;
    const detour_polygons *polygons;
    const float *vertices; /* In place of the polygons' rounded ones. */
    const detour_detail *details;
    const float *detail_vertices;
    const detour_triangle *triangles;
    uint32_t detail_vertex_count, triangle_count;
} detour_tile;

/* The caller frees `*bytes`. */
bool detour_write_tile(const detour_tile *tile, char **bytes, size_t *size, error *err);

/* Clears the flags of each polygon of a written tile whose entry in `left_out` is true, so that no query sees it.
 * Returns how many polygons the tile has. */
uint32_t detour_leave_out(char *tile, const bool *left_out);

#ifdef __cplusplus
}
#endif

#endif
