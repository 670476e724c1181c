/* A zone is a set of polygons of one area that two-way steps join. No filter or door can split one, so connectivity
 * is worked out on the few zones and not on the many polygons. */
#ifndef NAV_MESH_ZONES_H
#define NAV_MESH_ZONES_H

#include "nav/nav.h"

typedef struct mesh_zone {
    uint32_t island;
    uint8_t area;
} mesh_zone;

typedef struct zone_step {
    uint32_t from, to;
    bool one_way;
} zone_step;

/* A mesh's zones and the steps between them. Both lists are borrowed. */
typedef struct zone_graph {
    const mesh_zone *zones;
    const zone_step *steps;
    uint32_t zone_count, step_count;
} zone_graph;

static inline uint32_t zone_bit(uint32_t zone)
{
    return UINT32_C(1) << zone % 32;
}

#endif
