/* The cones that a chunk's agents watch, in columns. An agent is woken when a verdict is not the one it expects. */
#ifndef CORE_RUN_CONES_H
#define CORE_RUN_CONES_H

#include "core/base/array.h"
#include "core/run/kernels/kernels.h"

#define NO_SLOT UINT32_MAX

/* An actor's position, or with NO_SLOT a fixed point. */
typedef struct cone_place {
    uint32_t slot;
    flat_vector point;
} cone_place;

typedef enum cone_axis { CONE_FORWARD, CONE_TOWARD_PLACE, CONE_FIXED_DIRECTION } cone_axis;

typedef struct cone_query {
    cone_place origin, observed;
    cone_axis axis;
    cone_place toward; /* The place, or in `point` the direction. */
    wedge cone;
} cone_query;

typedef struct cone_link {
    uint32_t next : 24; /* The agent's next entry, or the next free one, plus 1. */
    uint32_t agent : 8;
} cone_link;

/* A free entry is all zero: its verdict is false, as it expects. */
typedef struct cone_list {
    void *entries;
    cone_link *links;
    uint8_t *expected; /* A bit for each entry. */
    uint32_t *firsts;  /* For each agent, its first entry plus 1. */
    uint32_t blocks, block_capacity, used, first_free;
} cone_list;

typedef struct cone_watches {
    cone_list facing, general;
} cone_watches;

void cone_directions(const cone_query *query, const pose_columns *poses, flat_vector *axis, flat_vector *sight);

bool cones_watch(cone_watches *watches, uint32_t agent, const cone_query *query, bool expected);
void cones_forget(cone_watches *watches, uint32_t agent);
/* Adds to `woken` the agents whose verdicts are unexpected. */
void cones_scan(const cone_watches *watches, const kernel_set *kernels, const pose_columns *poses, uint64_t *woken);
void cones_free(cone_watches *watches);

static inline bool cones_any(const cone_watches *watches)
{
    return watches->facing.used | watches->general.used;
}

#endif
