/* Tag cooldowns belong to an actor's id (B53). Those that its agent's program uses lie in the agent's state, where a
 * search can change them tentatively. All others are loose: they lie in a table of the world, and no worker touches
 * them. */
#ifndef CORE_RUN_STATE_TAG_COOLDOWNS_H
#define CORE_RUN_STATE_TAG_COOLDOWNS_H

#include "core/run/state/sim_state.h"

/* Moves an agent's state's cooldowns to the loose ones, except that those which `to` also has go there. `to` may be
 * NULL. */
void cooldowns_hand_over(sim *world, const agent_state *from, const struct program *from_tree, agent_state *to,
                         const struct program *to_tree);
/* Moves the loose cooldowns that the program uses into the state. */
void cooldowns_take_up(sim *world, agent_state *to, const struct program *program);
/* Of an id without an actor. */
void cooldowns_drop_ended(sim *world, uint64_t actor_id);
/* Does that for some ids, only to free their memory. How far it has come is not stored, and must never show: whatever
 * reads or changes the cooldowns of an id without an actor skips the ended ones, or drops them first. */
void cooldowns_sweep(sim *world);
/* Takes time spent offline off those of all actors. */
void cooldowns_elapse(sim *world, int64_t micros);
void cooldowns_each_loose(const sim *world, cooldown_visitor *visit, void *context);
void cooldowns_each_in_state(const agent_state *state, const struct program *program, sim_cooldown owner,
                             cooldown_visitor *visit, void *context);

#endif
