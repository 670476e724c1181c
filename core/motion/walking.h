/* Walking (B99, B101) is one actor's step: it chooses a velocity along its corridor, bends that round its neighbours,
 * moves over the mesh, turns, and judges its headway. */
#ifndef CORE_MOTION_WALKING_H
#define CORE_MOTION_WALKING_H

#include "core/motion/crowd.h"

typedef struct step_setting {
    const sim *world;
    step_output *output;
    uint32_t worker;
    float dt;            /* Seconds. */
    uint32_t look_steps; /* A walker looks ahead once in so many. */
    bool is_first;       /* Of the steps into which a long tick is cut. */
} step_setting;

/* For an actor that is awake. It stays so only if this or a neighbour wakes it again. */
void walking_step(const step_setting *setting, uint32_t slot);

#endif
