/* Path heights: a search finds a path's corners as seen from above. Waypoints are added where the floor rises or
 * falls between them, so that a game may move its actors in straight lines from one waypoint to the next. */
#ifndef NAV_QUERY_PATH_HEIGHTS_H
#define NAV_QUERY_PATH_HEIGHTS_H

#include "nav/query/scratch.h"

/* Fills the scratch's points with its first `count` corners, and with a point between them wherever the floor would
 * stray too far from the line. False when memory runs out. */
bool path_add_heights(nav_query query, uint32_t count, uint32_t *work);

#endif
