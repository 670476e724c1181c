/* agent.list, agent.map and agent.census are surveys of all actors, in order of slot. */
#ifndef DAEMON_INSPECT_LIST_H
#define DAEMON_INSPECT_LIST_H

#include "daemon/world/operation.h"

world_operation_fn agent_list, agent_map, agent_census;
/* As agent.map, with the members of `more` in the reply too. NULL stands for a lack of memory. */
bool survey_map(live_world *world, struct request *request, json_t *more, error *err);

#endif
