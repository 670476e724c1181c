/* Times the phases of a tick, with the clock that the simulation was given. Nothing else may depend on that clock. */
#ifndef CORE_RUN_TICK_PHASE_CLOCK_H
#define CORE_RUN_TICK_PHASE_CLOCK_H

#include "core/run/state/sim_state.h"

/* The time since the last phase ended belongs to none. */
static inline void phase_begin(sim *world)
{
    world->phase_began = world->def.clock_nanos ? world->def.clock_nanos() : 0;
}

/* The next phase begins with this. */
static inline void phase_end(sim *world, tick_phase phase)
{
    int64_t began = world->phase_began;
    phase_begin(world);
    world->phase_nanos[phase] += world->phase_began - began;
}

#endif
