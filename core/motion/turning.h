/* Turning (B99, B102): an actor looks the way that it walks, unless `face` says otherwise. */
#ifndef CORE_MOTION_TURNING_H
#define CORE_MOTION_TURNING_H

#include "core/motion/crowd.h"

/* The direction of a rotator's yaw, in degrees about the up axis. */
vec2 turning_direction_of_yaw(float yaw, up_axis up);
/* Turns the actor for `dt` seconds, or tells the game to. `way` is where it walks, or zero. Returns whether its facing
 * has changed. */
bool turning_step(const sim *world, uint32_t slot, vec2 way, float dt);

#endif
