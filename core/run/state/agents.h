/* Agents joining, leaving and changing their program. All of it runs on the world's own thread. */
#ifndef CORE_RUN_STATE_AGENTS_H
#define CORE_RUN_STATE_AGENTS_H

#include "core/run/sim_internal.h"

/* Starts a chunk after all others. */
chunk *roster_add_chunk(sim *world, uint64_t serial);
/* The chunk that the next agent joins. NULL if memory runs out. */
chunk *roster_open_chunk(sim *world);
/* Seats a copy of the record, whose pieces are in that chunk's pool already. */
bool roster_seat(sim *world, chunk *home, uint32_t number, const record *state, seat *at);
/* Whether the actor is live and has no agent. */
bool roster_check_vacant(const sim *world, actor_ref actor, error *err);
void roster_remove(sim *world, seat at);

/* B75: moves the agent to the program in which its tasks with that tag start that tree. */
bool roster_give_subtree(sim *world, seat at, name_id tag, name_id tree, error *err);
/* B78, outside a visit. */
void roster_stop(sim *world, seat at);
/* Settles the queued inputs that the agent cannot take to that program, which is NULL if it leaves. */
void roster_settle_inputs(sim *world, seat at, const program *to, bool restarts);
/* The driver must be sent all its keys. */
void roster_new_board(seat at);
/* Merges sparse chunks and frees memory, a little in each tick. */
void roster_tidy(sim *world);
/* Copies the live pieces of a chunk's pool through `scratch`. */
void roster_collect_overflow(const sim *world, chunk *home, buffer *scratch);

#endif
