/* One thread's working memory. */
#ifndef NAV_SCRATCH_H
#define NAV_SCRATCH_H

#include "nav/mesh.h"

/* What a search knows of a polygon. It counts only if `search` is the scratch's. */
typedef struct search_node {
    vec3 entry;
    float cost;
    uint32_t search, parent, step;
    uint32_t place; /* In the heap; NAV_NONE once it is settled. */
} search_node;

typedef struct search_item {
    float key;
    uint32_t polygon;
} search_item;

/* The arrays have room for any path on a mesh of `capacity` polygons, so no search runs out. */
struct nav_scratch {
    uint32_t capacity, search;
    search_node *nodes;
    search_item *items;
    vec3 *points;
    uint32_t *places; /* Of each point, in the chain of polygons. */
    uint8_t *takes_link;
};

/* Makes room for the mesh and forgets the last search. */
bool scratch_begin(nav_scratch *scratch, const nav_mesh *mesh);

#endif
