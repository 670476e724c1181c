/* The cones that a chunk's agents watch, in columns. An agent is woken when a verdict is not the one it expects. */
#ifndef CORE_RUN_STATE_CONE_WATCH_H
#define CORE_RUN_STATE_CONE_WATCH_H

#include "core/base/array.h"
#include "core/base/bits.h"
#include "core/run/kernels/kernels.h"

#define NO_SLOT UINT32_MAX

/* An actor's position, or with NO_SLOT a fixed point. */
typedef struct cone_place {
    uint32_t slot;
    vec2 point;
} cone_place;

typedef enum cone_axis { CONE_FORWARD, CONE_TOWARD_PLACE, CONE_FIXED_DIRECTION } cone_axis;

typedef struct cone_query {
    cone_place origin, observed;
    cone_axis axis;
    cone_place toward; /* The place, or in `point` the direction. */
    cone_angle cone;
} cone_query;

/* One allocation holds the entries, then a byte for each with its agent, then a bit for each with the verdict that it
 * expects. Entries after the last are all zero: their verdict is false, as they expect. */
typedef struct cone_list {
    char *entries;
    uint8_t *agents;
    uint64_t *expected;
    uint32_t count, capacity;
} cone_list;

/* Most agents that watch anything have one facing cone, and keep it over many visits. So each agent's first is found
 * by an index and changed where it lies. */
typedef struct cone_watches {
    uint64_t with_first[(UINT8_MAX + 1) / 64], with_others[(UINT8_MAX + 1) / 64]; /* Sets of agents. */
    cone_list first, facing, general;
    uint8_t first_entries[UINT8_MAX + 1]; /* By agent. */
} cone_watches;

static inline vec2 cone_point(cone_place place, const pose_columns *poses)
{
    return place.slot == NO_SLOT ? place.point : poses->positions[place.slot];
}

static inline void cone_directions(const cone_query *query, const pose_columns *poses, vec2 *axis, vec2 *sight)
{
    vec2 origin = cone_point(query->origin, poses);
    *sight = vec2_between(origin, cone_point(query->observed, poses));
    *axis = query->axis == CONE_FORWARD        ? poses->forwards[query->origin.slot]
            : query->axis == CONE_TOWARD_PLACE ? vec2_between(origin, cone_point(query->toward, poses))
                                               : query->toward.point;
}

/* The agent has none. */
bool cones_add_first(cone_watches *watches, uint32_t row, facing_cone entry, bool expected);
void cones_remove_first(cone_watches *watches, uint32_t row);
bool cones_add_facing(cone_watches *watches, uint32_t row, facing_cone entry, bool expected);
bool cones_add_general(cone_watches *watches, uint32_t row, const cone_query *query, bool expected);
void cones_remove_others(cone_watches *watches, uint32_t row);
/* Adds to `woken` the agents whose verdicts are unexpected. */
void cones_scan(const cone_watches *watches, const kernel_set *kernels, const pose_columns *poses, uint64_t *woken);
void cones_free(cone_watches *watches);

static inline bool cones_set_first(cone_watches *watches, uint32_t row, facing_cone entry, bool expected)
{
    if (!bits_has(watches->with_first, row))
        return cones_add_first(watches, row, entry, expected);
    uint32_t at = watches->first_entries[row];
    ((facing_cone *)watches->first.entries)[at] = entry;
    bits_put(watches->first.expected, at, expected);
    return true;
}

static inline void cones_forget_first(cone_watches *watches, uint32_t row)
{
    if (bits_has(watches->with_first, row))
        cones_remove_first(watches, row);
}

static inline void cones_forget_others(cone_watches *watches, uint32_t row)
{
    if ((watches->facing.count | watches->general.count) && bits_has(watches->with_others, row))
        cones_remove_others(watches, row);
}

static inline bool cones_any(const cone_watches *watches)
{
    return watches->first.count | watches->facing.count | watches->general.count;
}

#endif
