/* Arithmetic on vectors seen from above. It uses only operations whose bits are the same on every CPU. */
#ifndef CORE_MOTION_PLANE_H
#define CORE_MOTION_PLANE_H

#include "core/run/kernels/kernels.h"

static inline vec2 vec2_add(vec2 a, vec2 b)
{
    return (vec2){a.x + b.x, a.y + b.y};
}

static inline vec2 vec2_scaled(vec2 a, float factor)
{
    return (vec2){a.x * factor, a.y * factor};
}

static inline vec2 vec2_add_scaled(vec2 a, vec2 b, float factor)
{
    return vec2_add(a, vec2_scaled(b, factor));
}

static inline float vec2_dot(vec2 a, vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

static inline float vec2_cross(vec2 a, vec2 b)
{
    return a.x * b.y - a.y * b.x;
}

static inline float vec2_length(vec2 a)
{
    return sqrtf(vec2_dot(a, a));
}

static inline float vec2_distance(vec2 a, vec2 b)
{
    return vec2_length(vec2_between(a, b));
}

static inline bool vec2_is_zero(vec2 a)
{
    return a.x == 0 && a.y == 0;
}

/* Zero if it has no direction. */
static inline vec2 vec2_unit(vec2 a)
{
    float length = vec2_length(a);
    return length > 0 && length < INFINITY ? (vec2){a.x / length, a.y / length} : (vec2){0};
}

static inline vec2 vec2_limited(vec2 a, float most)
{
    float squared = vec2_dot(a, a);
    return squared > most * most ? vec2_scaled(a, most / sqrtf(squared)) : a;
}

/* Like the vector instructions, these two give `b` if either is NaN. */
static inline float least_of(float a, float b)
{
    return a < b ? a : b;
}

static inline float most_of(float a, float b)
{
    return a > b ? a : b;
}

static inline float height_part(vec3 vector, up_axis up)
{
    return up == UP_Z ? vector.z : vector.y;
}

static inline vec3 vec3_of_parts(vec2 horizontal, float height, up_axis up)
{
    return up == UP_Z ? (vec3){horizontal.x, horizontal.y, height} : (vec3){horizontal.x, height, horizontal.y};
}

#endif
