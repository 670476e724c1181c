/* A look is one run of a `sense` service: it sees, forgets, chooses, and writes its keys. */
#ifndef CORE_RUN_SENSES_LOOK_H
#define CORE_RUN_SENSES_LOOK_H

#include "core/run/agent/agent_context.h"

/* A look that costs more than this puts off the next in proportion. It is about a thousand actors behind walls. */
enum { LOOK_USUAL_WORK = 8192 };

/* Returns the work that it spent in vain, which depends on the actors alone and not on the shape of the index. */
uint32_t sense_look(agent_context *agent, const sense_def *sense);
/* Whom it remembers, and why it does not see the nearest others. */
void sense_describe(const agent_context *agent, const sense_def *sense, buffer *out);

#endif
