/* The search for a far goal, over the mesh's contraction hierarchy. It first climbs from the goal to every node above
 * it. Then A* climbs from the start and crosses the core, until it has met the best of those nodes. */
#ifndef NAV_QUERY_HIERARCHY_SEARCH_H
#define NAV_QUERY_HIERARCHY_SEARCH_H

#include "nav/query/scratch.h"

void hierarchy_search_begin(nav_scratch *scratch);
/* Expands nodes until the search's work is over `most_work`. */
search_status hierarchy_search_continue(nav_scratch *scratch, uint32_t most_work);

#endif
