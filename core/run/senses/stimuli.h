/* Stimuli are the noises and damage (B93) of a tick, and the game's orders to forget. They wait until all inputs are
 * in, so that it does not matter whether the game moved the actors first. Then they go into the memories of the agents
 * that they reach, and mark those senses as due. */
#ifndef CORE_RUN_SENSES_STIMULI_H
#define CORE_RUN_SENSES_STIMULI_H

#include "core/run/state/sim_state.h"

/* A phase of the tick, before the agents run. */
void stimuli_deliver(sim *world);
/* Accepts NULL. */
void stimuli_destroy(struct stimuli *waiting);

#endif
