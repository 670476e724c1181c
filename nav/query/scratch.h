/* One thread's working memory. */
#ifndef NAV_QUERY_SCRATCH_H
#define NAV_QUERY_SCRATCH_H

#include "nav/mesh/view.h"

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

/* Where a path bends as seen from above, begins or ends. */
typedef struct path_corner {
    vec3 point;
    uint32_t place;  /* In the chain of polygons. */
    bool takes_link; /* To the next corner. */
    bool cut_across; /* The way from the last corner may leave the chain. */
} path_corner;

/* The first three arrays have room for any path on a mesh of `capacity` polygons, so no search runs out. */
struct nav_scratch {
    uint32_t capacity, search;
    search_node *nodes;
    search_item *items;
    path_corner *corners;
    ARRAY(vec3) points;
    ARRAY(uint8_t) takes_link;
};

/* Once a search has listed its chain in the items: the step into the polygon at a place in it. */
static inline const mesh_step *scratch_step_into(const nav_scratch *scratch, const nav_mesh *mesh, uint32_t place)
{
    return &mesh->steps[scratch->nodes[scratch->items[place].polygon].step];
}

/* Makes room for the mesh and forgets the last search. */
bool scratch_begin(nav_scratch *scratch, const nav_mesh *mesh);

#endif
