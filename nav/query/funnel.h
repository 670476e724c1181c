/* Turns a chain of polygons into the corners of a path, as seen from above. */
#ifndef NAV_QUERY_FUNNEL_H
#define NAV_QUERY_FUNNEL_H

#include "nav/query/nearest.h"
#include "nav/query/scratch.h"

/* The scratch's first `count` items are the polygons from the start's to the goal's, and their nodes name the steps
 * into them. Fills the scratch's corners, and returns how many they are. */
uint32_t funnel_pull(nav_query query, uint32_t count, vec3 start, vec3 goal, uint32_t *work);

#endif
