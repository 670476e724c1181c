/* A flood lists the polygons that can be reached from one of them without leaving a circle, as seen from above. */
#ifndef NAV_QUERY_FLOOD_H
#define NAV_QUERY_FLOOD_H

#include "nav/query/scratch.h"

typedef struct flat_circle {
    vec3 centre;
    float radius;
} flat_circle;

/* After scratch_begin. Lists them in the scratch's items, breadth first, and returns how many they are. */
uint32_t flood_polygons(nav_query query, uint32_t start, flat_circle around, bool takes_links);

#endif
