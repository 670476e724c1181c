/* What it takes to run a simulation's past again: the settings that affect its events, the answers that the game gave,
 * and a hash that shows whether two runs agree. */
#ifndef CORE_RUN_REPLAY_H
#define CORE_RUN_REPLAY_H

#include "core/run/sim.h"

/* Between ticks. They replace those of the sim_def. */
void sim_set_limits(sim *world, uint32_t most_actors, uint32_t path_budget);
void sim_set_epoch(sim *world, uint32_t epoch);
/* Takes the bytes of catalog_encode. */
bool sim_extend_catalog(sim *world, span bytes, error *err);

/* Once a tick is over: appends the answers of all its rounds. The order and the number of rounds depend on how agents
 * lie in memory, which a checkpoint does not keep, so the log names the actor and the node of each answer. It leaves
 * out the polls that were answered as before. */
void sim_log_answers(const sim *world, buffer *log);
/* Answers all the remaining rounds from such a log. A question that it lacks gets the answer that leaves its agent
 * where it is. The bytes are not trusted. If the trees have been edited since the log was written, their nodes may have
 * other numbers, so a check or a service then goes by its name and parameters. */
void sim_answer_from_log(sim *world, span log, bool is_edited);

/* Between ticks: a hash of the clock, and of the actors and agents in `count` slots from `first`. It depends on what
 * they are doing, and not on how they are stored or on how often they were visited. */
uint64_t sim_hash_slots(const sim *world, uint32_t first, uint32_t count);
/* The same for all slots and all running tag cooldowns. */
uint64_t sim_state_hash(const sim *world);

#endif
