/* Lays a path on the floor, so that a game may move its actors in straight lines from one waypoint to the next. */
#ifndef NAV_QUERY_PATH_HEIGHTS_H
#define NAV_QUERY_PATH_HEIGHTS_H

#include "nav/query/scratch.h"

/* Fills the scratch's points with its first `count` corners, and with a point between them wherever the floor would
 * stray too far from the line. False when memory runs out. */
bool drape_corners(nav_query query, uint32_t count, uint32_t *work);

#endif
