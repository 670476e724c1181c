/* What a world's senses and place queries ask of its level. The context of each hook is the world_nav. */
#ifndef DAEMON_NAV_LEVEL_QUERIES_H
#define DAEMON_NAV_LEVEL_QUERIES_H

#include "daemon/nav/world_nav.h"

extern const sim_level level_queries;

/* The mesh for the request's size, with its filter. False if that mesh lacks the filter. */
bool agent_query_prepare(const world_nav *nav, const path_request *request, nav_query *query);

#endif
