/* A decision is an agent's note with the moment at which it was made, as agent.watch and agent.history give it. */
#ifndef DAEMON_INSPECT_DECISION_H
#define DAEMON_INSPECT_DECISION_H

#include "core/run/explain.h"
#include "daemon/world/state/live_world.h"

/* For a note of the tick that has just ended. */
json_t *json_of_decision(const live_world *world, const agent_note *note);

#endif
