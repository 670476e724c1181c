/* The queries that a world's agents make, answered from its meshes. A filter that the agent's mesh lacks allows
 * nothing. */
#ifndef DAEMON_NAV_AGENT_QUERIES_H
#define DAEMON_NAV_AGENT_QUERIES_H

#include "daemon/nav/world_nav.h"

/* The hooks borrow `nav`, which has at least one view. */
sim_navigation agent_queries_of(world_nav *nav);

#endif
