/* Agents joining, leaving and changing their program. All of it runs on the world's own thread. */
#ifndef CORE_RUN_LIFECYCLE_AGENTS_H
#define CORE_RUN_LIFECYCLE_AGENTS_H

#include "core/run/state/sim_state.h"

/* Starts a chunk after all others. */
struct chunk *agents_add_chunk(sim *world, uint64_t serial);
/* The chunk that the next agent joins. NULL if memory runs out. */
struct chunk *agents_open_chunk(sim *world);
/* Seats a copy of the state, whose pieces are in that chunk's pool already. */
bool agents_place(sim *world, struct chunk *chunk, uint32_t number, const agent_state *state, agent_address *at);
/* Whether the actor is live and has no agent. */
bool agents_check_vacant(const sim *world, actor_ref actor, error *err);
void agents_remove(sim *world, agent_address at);

/* B75: moves the agent to the program in which its tasks with that tag start that tree. */
bool agents_give_subtree(sim *world, agent_address at, name_id tag, name_id tree, error *err);
/* B78, outside a visit. */
void agents_stop(sim *world, agent_address at);
/* Settles the queued inputs that the agent cannot take to that program, which is NULL if it leaves. */
void agents_settle_inputs(sim *world, agent_address at, const struct program *to, bool restarts);
/* The driver must be sent all its keys. */
void agents_resend_keys(agent_address at);
/* Merges sparse chunks and frees memory, a little in each tick. */
void compact_step(sim *world);
/* Copies the live pieces of a chunk's pool through `scratch`. */
void compact_text_pool(const sim *world, struct chunk *chunk, buffer *scratch);

#endif
