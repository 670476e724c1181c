/* What a sense remembers (B94), and whom it chooses among them (B95). */
#ifndef CORE_RUN_SENSES_MEMORY_H
#define CORE_RUN_SENSES_MEMORY_H

#include "core/run/agent/agent_context.h"

/* NULL if the actor is not remembered. */
remembered_actor *memory_find(sense_memory *memory, actor_ref actor);
/* The last entry takes its place. */
void memory_drop(sense_memory *memory, remembered_actor *entry);
/* Drops those who were removed, no longer pass the filter or are in another layer, and those that are not seen and
 * whose time is up. */
void memory_expire(const agent_context *agent, const sense_def *sense);
/* Adds an actor that is not remembered. In a full memory, the least important of them all goes. */
void memory_add(const agent_context *agent, const sense_def *sense, remembered_actor entry);
/* NULL if nobody is remembered. */
const remembered_actor *memory_choose(const agent_context *agent, const sense_def *sense);

#endif
