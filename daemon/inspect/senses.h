/* agent.senses and agent.query: what one agent sees and remembers, and how one of its queries rates its items. */
#ifndef DAEMON_INSPECT_SENSES_H
#define DAEMON_INSPECT_SENSES_H

#include "daemon/inspect/find_agent.h"

world_operation_fn agent_senses, agent_query;

/* A list with an object for each of the agent's senses. `other` may be zero. */
json_t *json_of_senses(const sim *simulation, actor_ref actor, actor_ref other);

#endif
