/* Distances between places. */
#ifndef CORE_RUN_STATE_DISTANCE_WATCH_H
#define CORE_RUN_STATE_DISTANCE_WATCH_H

#include "core/run/kernels/kernels.h"

#include <float.h>

/* An actor's position, or with NO_SLOT a fixed point. */
typedef struct watched_place {
    uint32_t slot;
    vec3 point;
} watched_place;

/* At most the largest float. NaN if a place is that of an empty slot. */
static inline float distance_between(vec3 from, vec3 to, up_axis up, bool is_flat)
{
    double x = (double)to.x - from.x;
    double y = is_flat && up == UP_Y ? 0 : (double)to.y - from.y, z = is_flat && up == UP_Z ? 0 : (double)to.z - from.z;
    double distance = sqrt(x * x + y * y + z * z);
    return distance > FLT_MAX ? FLT_MAX : (float)distance;
}

#endif
