/* A visit is one agent's tick (B3): its inputs, the upkeep of observers and services, a search, and the progress of
 * its tasks. It ends by saying what must wake the agent next, so that idle agents cost nothing. */
#ifndef CORE_RUN_TICK_VISIT_H
#define CORE_RUN_TICK_VISIT_H

#include "core/run/agent/agent_context.h"

struct prefetch_list;

/* Runs the ticks of the worker's planned visits from `first` up to `end`, which are of the chunk that `agent` is open
 * for. Each goes to its end or to a check that needs the game. */
void agents_visit(agent_context *agent, uint32_t first, uint32_t end, struct prefetch_list *ahead);

#endif
