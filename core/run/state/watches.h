/* What a chunk's sleeping agents wait for beside deadlines and cones: a distance that crosses a bound (B91), or a
 * change of something that they share with others. A chunk in which nobody waits for either has no such struct. */
#ifndef CORE_RUN_STATE_WATCHES_H
#define CORE_RUN_STATE_WATCHES_H

#include "core/base/array.h"
#include "core/base/bits.h"
#include "core/run/state/agent_state.h"
#include "core/run/state/cone_watch.h"

#include <float.h>

/* An actor's position, or with NO_SLOT a fixed point. */
typedef struct watched_place {
    uint32_t slot;
    vec3 point;
} watched_place;

/* At most the largest float. NaN if a place is that of an empty slot. */
static inline float place_distance(vec3 from, vec3 to, up_axis up, bool is_flat)
{
    double x = (double)to.x - from.x;
    double y = is_flat && up == UP_Y ? 0 : (double)to.y - from.y, z = is_flat && up == UP_Z ? 0 : (double)to.z - from.z;
    double distance = sqrt(x * x + y * y + z * z);
    return distance > FLT_MAX ? FLT_MAX : (float)distance;
}

typedef struct distance_watch {
    watched_place places[2];
    float least, most;
    uint8_t row;
    bool is_flat, expected;
} distance_watch;

static inline bool distance_watch_holds(const distance_watch *watch, const vector_column *positions)
{
    vec3 points[2];
    for (int i = 0; i < 2; i++)
        points[i] =
            watch->places[i].slot == NO_SLOT ? watch->places[i].point : column_get(positions, watch->places[i].slot);
    float distance = place_distance(points[0], points[1], positions->up, watch->is_flat);
    return distance >= watch->least && distance <= watch->most;
}

/* A few bits of a resource's id (core/groups/holdings.h). Two resources with the same bits cause a needless visit. */
typedef uint16_t resource_signal;
enum { ANY_SIGNAL = 0, SIGNAL_COUNT = UINT16_MAX + 1 };

typedef struct chunk_watches {
    ARRAY(distance_watch) distances;
    uint32_t scanned;                      /* So many of them, from the first, are older than the last scan. */
    uint64_t outdated[CHUNK_WORDS];        /* Agents that have been visited since, whose older entries do not count. */
    uint64_t waiting[CHUNK_WORDS];         /* For a resource. */
    resource_signal awaited[CHUNK_AGENTS]; /* ANY_SIGNAL for an agent that waits for several. */
} chunk_watches;

/* The agent is about to say anew what it waits for. */
static inline void watches_forget(chunk_watches *watches, uint32_t row)
{
    bits_add(watches->outdated, row);
    bits_remove(watches->waiting, row);
}

/* These two create `*watches` if it is NULL. False if memory runs out. */
bool watches_add_distance(chunk_watches **watches, const distance_watch *watch);
bool watches_add_signal(chunk_watches **watches, uint32_t row, resource_signal signal);
/* Adds to `woken` the agents whose verdicts are unexpected. */
void watches_scan_distances(chunk_watches *watches, const vector_column *positions, uint64_t *woken);
/* Accepts NULL. */
void watches_destroy(chunk_watches *watches);

#endif
