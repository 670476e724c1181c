/* Turns a chain of polygons into waypoints. */
#ifndef NAV_FUNNEL_H
#define NAV_FUNNEL_H

#include "nav/locate.h"
#include "nav/scratch.h"

/* The scratch's first `count` items are the polygons after the start's, and their nodes name the steps into them.
 * Writes the shortest line through those steps to its points, and returns how many they are. */
uint32_t funnel_pull(const nav_mesh *mesh, nav_scratch *scratch, uint32_t count, mesh_spot start, mesh_spot goal);

#endif
