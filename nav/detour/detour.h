/* Joining tiles with Detour, behind C: it finds which polygons of neighbouring tiles touch, and a walk hands the result
 * to the loader. Points are in Recast's axes. */
#ifndef NAV_DETOUR_DETOUR_H
#define NAV_DETOUR_DETOUR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include "core/base/error.h"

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

#ifdef __cplusplus
}
#endif

#endif
