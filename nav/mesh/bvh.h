/* The bounding volume hierarchy (BVH): a binary tree of boxes over a mesh's polygons, for nearest-point searches. */
#ifndef NAV_MESH_BVH_H
#define NAV_MESH_BVH_H

#include "nav/geometry.h"
#include "nav/nav.h"

enum { BVH_MOST_DEPTH = 64 };

/* The root comes first, and a node's first child follows it. */
typedef struct bvh_node {
    box3 bounds;
    uint32_t index; /* BVH_LEAF plus a polygon, or the second child. */
    uint32_t zones; /* zone_bit of everything below. */
} bvh_node;

#define BVH_LEAF (UINT32_C(1) << 31)

#endif
