/* Geometry in Recast's axes: Y is up, and "flat" means seen from above. */
#ifndef NAV_GEOMETRY_H
#define NAV_GEOMETRY_H

#include "core/base/terms.h"

#include <math.h>

/* Of any coordinate. Squares of distances stay far from overflow. */
#define NAV_MOST_COORDINATE 1e9f

typedef struct box3 {
    vec3 least, most;
} box3;

#define BOX_EMPTY ((box3){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

/* Unlike fminf and fmaxf, these are one instruction each. */
static inline float lesser(float a, float b)
{
    return a < b ? a : b;
}

static inline float greater(float a, float b)
{
    return a > b ? a : b;
}

static inline bool coordinate_usable(float value)
{
    return fabsf(value) <= NAV_MOST_COORDINATE;
}

static inline bool point_usable(vec3 p)
{
    return coordinate_usable(p.x) && coordinate_usable(p.y) && coordinate_usable(p.z);
}

/* Axis 0 is X, 1 is Y and 2 is Z. */
static inline float point_coordinate(vec3 p, int axis)
{
    return axis == 0 ? p.x : axis == 1 ? p.y : p.z;
}

static inline vec3 point_minus(vec3 a, vec3 b)
{
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 point_scaled(vec3 p, float factor)
{
    return (vec3){p.x * factor, p.y * factor, p.z * factor};
}

static inline vec3 point_between(vec3 a, vec3 b, float t)
{
    return (vec3){a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t};
}

static inline float point_distance(vec3 a, vec3 b)
{
    vec3 d = point_minus(a, b);
    return sqrtf(d.x * d.x + d.y * d.y + d.z * d.z);
}

/* Twice the triangle's area, along its normal. */
static inline vec3 triangle_normal(vec3 a, vec3 b, vec3 c)
{
    vec3 u = point_minus(b, a), v = point_minus(c, a);
    return (vec3){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

static inline vec3 triangle_centre(vec3 a, vec3 b, vec3 c)
{
    return point_between(point_between(a, b, 0.5f), c, 1.0f / 3);
}

static inline float flat_distance_squared(vec3 a, vec3 b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z);
}

/* How far rounding may have moved a point that was computed from others near it, seen from above. */
static inline float flat_rounding(vec3 p)
{
    return (fabsf(p.x) + fabsf(p.z)) / (1 << 21);
}

/* Twice the flat area: positive in the order of a polygon's corners, which puts `b` left of `c` as seen from `a`. */
static inline double flat_turn(vec3 a, vec3 b, vec3 c)
{
    return ((double)c.x - a.x) * ((double)b.z - a.z) - ((double)b.x - a.x) * ((double)c.z - a.z);
}

static inline vec3 flat_nearest_on_segment(vec3 p, vec3 a, vec3 b)
{
    float along = (p.x - a.x) * (b.x - a.x) + (p.z - a.z) * (b.z - a.z), whole = flat_distance_squared(a, b);
    return along <= 0 ? a : along >= whole ? b : point_between(a, b, along / whole);
}

/* Level, of length 1, at right angles to the line through `a` and `b`, and on the side of it where `p` is. */
static inline vec3 flat_normal_towards(vec3 a, vec3 b, vec3 p)
{
    float scale = (flat_turn(a, b, p) > 0 ? 1.0f : -1.0f) / sqrtf(flat_distance_squared(a, b));
    return (vec3){(b.z - a.z) * scale, 0, (a.x - b.x) * scale};
}

static inline void box_include(box3 *box, vec3 p)
{
    box->least = (vec3){lesser(box->least.x, p.x), lesser(box->least.y, p.y), lesser(box->least.z, p.z)};
    box->most = (vec3){greater(box->most.x, p.x), greater(box->most.y, p.y), greater(box->most.z, p.z)};
}

/* Z up follows Unreal's mapping, which is a mirror. */
static inline vec3 to_recast_axes(vec3 p, up_axis up)
{
    return up == UP_Y ? p : (vec3){-p.x, p.z, -p.y};
}

static inline vec3 from_recast_axes(vec3 p, up_axis up)
{
    return up == UP_Y ? p : (vec3){0 - p.x, 0 - p.z, p.y}; /* Subtracting gives no negative zero. */
}

#endif
