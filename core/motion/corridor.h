/* A corridor is the list of waypoints that a walker follows, and its place in it. */
#ifndef CORE_MOTION_CORRIDOR_H
#define CORE_MOTION_CORRIDOR_H

#include "core/motion/crowd.h"

static inline bool corridor_is_open(const walker *own)
{
    return own->state.next < own->corridor.count;
}

static inline bool corridor_on_last_leg(const walker *own)
{
    return own->state.next + 1 == own->corridor.count;
}

/* The length that is left from `position`. The corridor is open. */
static inline float corridor_rest(const walker *own, vec2 position)
{
    return vec2_distance(position, own->target.point) + own->target.rest;
}

static inline void corridor_drop(walker *own)
{
    own->corridor.count = own->state.next = 0;
}

/* `next` may be one past the last. */
void corridor_head_for(walker *own, uint32_t next);
/* Takes the path in place of the one that the actor was on, if any. False when memory runs out. */
bool corridor_take(sim *world, uint32_t slot, const found_path *path, const char *filter);

#endif
