/* A target that a group shares (B95). A member that loses its choice cannot read the other members while they run. So
 * it asks, and after the agents have run, the key is left alone, given another member's choice, or cleared. */
#ifndef CORE_RUN_SENSES_SHARED_TARGET_H
#define CORE_RUN_SENSES_SHARED_TARGET_H

#include "core/run/agent/agent_context.h"

/* The key holds the memory's `released`. False if the agent shares it with nobody, and may just clear it. */
bool shared_target_release(agent_context *agent, const sense_def *sense);
/* A phase of the tick, once the writes of nodes are the groups' values. */
void shared_targets_settle(sim *world);

#endif
