/* Recast and Detour, behind C. Points are in Recast's axes. */
#ifndef NAV_DETOUR_DETOUR_H
#define NAV_DETOUR_DETOUR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "core/base/error.h"

/* ---- Joining tiles ---- */

typedef struct detour_mesh detour_mesh;

typedef struct detour_grid {
    float origin[3], tile_size[2];
} detour_grid;

/* The tiles lie one after another and have passed tile_import. Detour writes into them and keeps using them. */
detour_mesh *detour_join(const detour_grid *grid, char *tiles, const uint32_t *sizes, uint32_t count, error *err);
void detour_free(detour_mesh *mesh);

/* Polygons are numbered from 0, the off-mesh links last. Those without flags, which Detour never enters, are left out.
 * The arrays last for one call. A call that returns false ends the walk. */
typedef struct detour_visitor {
    void *context;
    bool (*polygon)(void *context, const float *corners, uint32_t corner_count, uint32_t area, bool one_way);
    /* Of the last polygon's surface. */
    bool (*triangle)(void *context, const float *corners);
    /* A way out of the last polygon, through the part from `left` to `right` of the edge that starts at `corner`. */
    bool (*step)(void *context, uint32_t to, uint32_t corner, const float *left, const float *right);
} detour_visitor;

bool detour_walk(const detour_mesh *mesh, const detour_visitor *visitor);

/* ---- Baking one tile ---- */

#define DETOUR_NOT_WALKABLE UINT8_MAX

/* Whatever lies within `margin` of the outline or inside it, from `bottom` to `top`. */
typedef struct detour_volume {
    const float *outline; /* Points of three numbers, whose heights do not count. */
    uint32_t count;
    float margin, bottom, top;
    uint8_t area;
} detour_volume;

typedef struct detour_tile_job {
    const detour_grid *grid;
    int x, y;
    int cells, border_cells;
    float cell_size, cell_height;
    float agent_radius, agent_height, agent_climb;
    float bottom, top; /* Of the triangles. */
    const float *vertices;
    const uint32_t *corners; /* Three for each triangle of the level. */
    const uint8_t *areas;    /* One for each, below 63, or DETOUR_NOT_WALKABLE. */
    const uint32_t *triangles;
    size_t triangle_count; /* Those that touch this tile or its border. */
    const detour_volume *volumes;
    uint32_t volume_count;
} detour_tile_job;

/* The caller frees `*bytes`, which is NULL if nothing in the tile is walkable. */
bool detour_bake_tile(const detour_tile_job *job, char **bytes, size_t *size, error *err);

#ifdef __cplusplus
}
#endif

#endif
