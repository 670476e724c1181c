/* A* over the polygons themselves. It finds the best corridors, but its work grows with all the floor that lies about
 * the way, so it serves only for goals that are near. */
#ifndef NAV_QUERY_ASTAR_H
#define NAV_QUERY_ASTAR_H

#include "nav/query/scratch.h"

void astar_begin(nav_scratch *scratch);
/* Expands polygons until the search's work is over `most_work`. */
search_status astar_continue(nav_scratch *scratch, uint32_t most_work);

#endif
