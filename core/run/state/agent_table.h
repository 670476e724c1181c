/* The simulation's agents, as an ordered list of chunks to whose end new agents are added. Only the simulation's own
 * thread changes it. */
#ifndef CORE_RUN_STATE_AGENT_TABLE_H
#define CORE_RUN_STATE_AGENT_TABLE_H

#include "core/run/state/sim_state.h"

/* Starts a chunk after all others. NULL if memory runs out. */
struct chunk *agents_add_chunk(sim *world, uint64_t serial);
/* The chunk that the next agent joins. NULL if memory runs out. */
struct chunk *agents_open_chunk(sim *world);
/* Puts a copy of the state in the chunk's next row. Its texts must be in that chunk's pool already. */
bool agents_place(sim *world, struct chunk *chunk, uint32_t number, const agent_state *state, agent_address *at);
/* Whether the actor is live and has no agent. */
bool agents_check_vacant(const sim *world, actor_ref actor, error *err);
/* Has every key of the agent sent to the driver in this tick. */
void agents_resend_keys(agent_address at);

#endif
