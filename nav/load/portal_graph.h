/* The portal graph has a node in the middle of each opening between two polygons, and an edge across a polygon between
 * any two of its nodes. It exists only while a mesh's hierarchy is built from it.
 *
 * An opening that is one-way, or that parts two areas, is a border. It has a node on either side, which no edge joins:
 * a search crosses it by the mesh's own step. So every edge is two-way and lies in one zone, and neither a door nor a
 * filter can change which of a zone's ways is the shortest. */
#ifndef NAV_LOAD_PORTAL_GRAPH_H
#define NAV_LOAD_PORTAL_GRAPH_H

#include "nav/mesh/mesh.h"

typedef struct portal_node {
    vec3 point;
    uint32_t first_arc; /* Of a linked list; NAV_NONE ends it. */
    uint32_t degree;    /* The length of that list. */
    uint8_t area;
    bool on_border;
} portal_node;

/* One direction of an edge. */
typedef struct portal_arc {
    hierarchy_arc arc;
    uint32_t next;
} portal_arc;

/* A way over a border. */
typedef struct portal_crossing {
    uint32_t from;
    hierarchy_arc arc;
} portal_crossing;

typedef struct portal_graph {
    ARRAY(portal_node) nodes;
    ARRAY(portal_arc) arcs;
    ARRAY(portal_crossing) crossings;
    /* The nodes on each polygon's outline, as in mesh_hierarchy. */
    uint32_t *first_portal, *portals;
} portal_graph;

/* These two return false when memory runs out. Free the graph after a failure too. */
bool portal_graph_build(portal_graph *graph, const nav_mesh *mesh);
/* Adds the arc, and the one back. */
bool portal_graph_add_edge(portal_graph *graph, uint32_t from, hierarchy_arc arc);
void portal_graph_free(portal_graph *graph);

#endif
