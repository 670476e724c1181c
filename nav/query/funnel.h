/* The funnel algorithm pulls a string tight through a corridor. Its bends are the corners of a path, seen from above.
 */
#ifndef NAV_QUERY_FUNNEL_H
#define NAV_QUERY_FUNNEL_H

#include "nav/query/nearest.h"
#include "nav/query/scratch.h"

/* Fills the scratch's corners from its corridor, and notes the areas that the path enters. */
void funnel_pull(nav_scratch *scratch);

#endif
