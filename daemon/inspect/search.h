/* actor.search: finds actors, with or without an agent, by a part of their name or by their id. */
#ifndef DAEMON_INSPECT_SEARCH_H
#define DAEMON_INSPECT_SEARCH_H

#include "daemon/world/operation.h"

world_operation_fn actor_search;

#endif
