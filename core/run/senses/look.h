/* A look is one run of a `sense` service: it sees, forgets, chooses, and writes its keys. */
#ifndef CORE_RUN_SENSES_LOOK_H
#define CORE_RUN_SENSES_LOOK_H

#include "core/run/agent/agent_context.h"

/* A look's work is what it spends on new actors that it then does not see: 1 for each outside the cone, and 8 for each
 * behind a wall. Past `most_work` it searches no further for new actors, though it still tests those that it remembers.
 * Returns its work, or if it stopped early, the most that a whole look could take. */
uint64_t sense_look(agent_context *agent, const sense_def *sense, uint64_t most_work);
/* Whom it remembers, and why it does not see the nearest others. */
void sense_describe(const agent_context *agent, const sense_def *sense, buffer *out);

#endif
