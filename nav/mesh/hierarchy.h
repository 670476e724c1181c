/* A contraction hierarchy lets a long search skip most of a mesh. nav/load/contraction.h builds it.
 *
 * To contract a node is to take it out of the graph, and to join its neighbours by shortcuts wherever it lay on the
 * shortest way between them. It keeps its own arcs, which thus lead up, to nodes that went later or never. Those that
 * never go are the core: the nodes on borders, and those that would need too many shortcuts. Any shortest path leads up
 * from its start, perhaps through the core, and down to its goal.
 *
 * No shortcut leaves its zone, so one hierarchy serves every filter and every state of the doors. */
#ifndef NAV_MESH_HIERARCHY_H
#define NAV_MESH_HIERARCHY_H

#include "core/base/array.h"
#include "nav/nav.h"

/* A way names the polygons under an arc: one polygon, or a shortcut in one of its two directions. */
enum { WAY_REVERSED = 1, WAY_IS_SHORTCUT = 2, WAY_INDEX_SHIFT = 2 };

static inline uint32_t way_across(uint32_t polygon)
{
    return polygon << WAY_INDEX_SHIFT;
}

static inline uint32_t way_reversed(uint32_t way)
{
    return way ^ WAY_REVERSED;
}

/* Two ways, one after the other. */
typedef struct hierarchy_shortcut {
    uint32_t first, second;
} hierarchy_shortcut;

typedef struct hierarchy_arc {
    uint32_t to;
    float length; /* Without the cost of its area. */
    uint32_t way;
} hierarchy_arc;

typedef struct hierarchy_node {
    vec3 point;
    uint32_t first_arc; /* Its arcs end where those of the next node begin. */
    uint8_t area;
    bool in_core;
} hierarchy_node;

typedef struct mesh_hierarchy {
    uint32_t node_count;
    hierarchy_node *nodes; /* And one more. */
    hierarchy_arc *arcs;
    ARRAY(hierarchy_shortcut) shortcuts;
    uint32_t *first_portal; /* In `portals`: per polygon, and one more. */
    uint32_t *portals;      /* The nodes on each polygon's outline. */
} mesh_hierarchy;

void hierarchy_free(mesh_hierarchy *hierarchy);

#endif
