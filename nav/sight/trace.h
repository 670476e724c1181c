/* Tracing a segment through occluders. Points are usable ones, in Recast's axes, and `closed` has a bit for each closed
 * area. A triangle blocks from either side. One that only touches an end of the segment does not. */
#ifndef NAV_SIGHT_TRACE_H
#define NAV_SIGHT_TRACE_H

#include "nav/sight/occluders.h"

/* Whether any triangle blocks. With `scalar` it uses no vector instructions, and gives the same answer. */
bool trace_is_blocked(const occluders *all, uint64_t closed, vec3 from, vec3 to, bool scalar);
/* The share of the way at which the first triangle blocks, or 1. */
float trace_first_hit(const occluders *all, uint64_t closed, vec3 from, vec3 to);
/* Whether a triangle that is steeper than 45 degrees crosses the level disc around `centre`. */
bool trace_wall_within(const occluders *all, uint64_t closed, vec3 centre, float radius);

#endif
