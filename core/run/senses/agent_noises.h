/* The noises that agents make with `make_noise`. They are heard at the end of the same tick, so none outlasts it, and
 * the senses that they reach look in the next. */
#ifndef CORE_RUN_SENSES_AGENT_NOISES_H
#define CORE_RUN_SENSES_AGENT_NOISES_H

#include "core/run/agent/agent_context.h"

void agent_make_noise(agent_context *agent, float loudness);
/* For a visit that is undone. */
void agent_take_back_noises(agent_context *agent);
/* A phase of the tick, after the agents have run. */
void agent_noises_deliver(sim *world);

#endif
