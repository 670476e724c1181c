/* The crowd is what motion (B99 to B102) knows of a world's actors, by slot. A world has one only once an actor has
 * been given a motion or a tree with `face` runs.
 *
 * Each actor has a `mover`, which is small because every step reads them all. Only an actor that is awake has its
 * `walker` read. A worker changes those of one slot at a time, and of other slots only `awake`. */
#ifndef CORE_MOTION_CROWD_H
#define CORE_MOTION_CROWD_H

#include "core/motion/neighbour_grid.h"
#include "core/run/state/sim_state.h"

#include <stdatomic.h>

typedef struct mover {
    vec2 seen; /* The actor's position after the last step. If it is elsewhere, the game has moved it. */
    float seen_height;
    vec2 velocity, heading; /* As in `neighbour`. */
    uint8_t impatience, rank;
    uint8_t flags;  /* neighbour_flag */
    uint8_t motion; /* motion_kind */
} mover;

/* A corridor is a walker's path, as waypoints. */
typedef struct waypoint {
    vec2 point;
    float height;
    float rest;   /* The length from here to the end. */
    name_id link; /* The area of the off-mesh link that leads from here to the next, or 0. */
} waypoint;

/* Stored. */
enum walker_flag {
    WALKER_HAS_MOVE = 1 << 0,   /* A move_to runs. */
    WALKER_CHASES = 1 << 1,     /* Its goal is an actor. */
    WALKER_ENDS_SHORT = 1 << 2, /* Its path ends somewhere else than at its goal. */
    WALKER_PAUSED = 1 << 3,
    WALKER_ON_LINK = 1 << 4,
    WALKER_PLACED = 1 << 5, /* Its footing has been looked for, perhaps in vain. */
    WALKER_FACES_PLACE = 1 << 6,
    WALKER_FACES_DIRECTION = 1 << 7,
    WALKER_JOSTLED = 1 << 8, /* Others took it off its line in the last step. */
    WALKER_SCRAPED = 1 << 9, /* So did a wall. */
    WALKER_QUEUES = 1 << 10,
    WALKER_IN_COMPANY = 1 << 11, /* It may touch somebody before it next looks ahead. */
    WALKER_BACKS_AWAY = 1 << 12,
    WALKER_LEAVES = 1 << 13,    /* It is in a closed area, and on its way out. */
    WALKER_IN_THRONG = 1 << 14, /* It looks only half as far. */

    WALKER_FACES = WALKER_FACES_PLACE | WALKER_FACES_DIRECTION,
};

/* What walking has to tell the move_to. Stored. */
typedef enum walk_verdict { WALK_GOES_ON, WALK_NEEDS_PATH, WALK_STUCK, WALK_CROWDED_OUT } walk_verdict;

/* All that is stored of a walker beside its corridor, as it lies here. The floats come last. */
typedef struct walker_state {
    int64_t run;         /* The token of the move_to. */
    actor_ref faced;     /* With WALKER_FACES_PLACE, the actor whose place it is, if any. */
    uint32_t next;       /* The waypoint that it heads for. */
    uint32_t polygon;    /* Of its footing. */
    name_id link;        /* The area of the link that it is on. */
    name_id filter;      /* That of its path, or 0. */
    uint16_t flags;      /* walker_flag */
    uint8_t verdict;     /* walk_verdict */
    uint8_t lane_number; /* Of the move_to. */
    uint16_t pace, steps;

    float speed, acceleration, turn_rate; /* The actor's own. */
    float move_speed, reach, stuck_after; /* The move_to's. It has arrived within `reach` of `goal`. */
    vec2 goal;
    vec2 drive;         /* Its velocity before contacts and walls. */
    vec2 dodge;         /* What avoidance last added to that. */
    float queue_speed;  /* What it last found that it must slow down to, with WALKER_QUEUES. */
    vec2 facing;        /* Of an actor that the game turns: the way that it should look. */
    vec2 face_target;   /* A place or a direction. */
    float climb;        /* The upward part of its velocity. */
    float floor_height; /* Of its footing. */
    float nearest;      /* The length of the rest of its corridor when it last made headway, */
    float stalled;      /* and the seconds since. */
    vec2 link_end;      /* Or, with WALKER_LEAVES, the open floor. */
    float link_end_height;
} walker_state;

typedef struct walker {
    walker_state state;
    ARRAY(waypoint) corridor;
    /* These only save work. The first are the waypoint `next`, and the direction to it from the one before. */
    waypoint target;
    vec2 leg;
    vec2 footing_point; /* Where it last looked at the mesh. */
    clearing around;
} walker;

/* A link that a walker entered or left in this tick. */
typedef struct link_crossing {
    uint32_t slot;
    name_id area;
    event_kind kind;
} link_crossing;

enum { WALKERS_PER_JOB = 256, WALKERS_PER_PAGE = 1024 };

/* What a job leaves for the world's thread to do. */
typedef struct step_output {
    ARRAY(uint32_t) to_wake; /* Slots. */
    ARRAY(link_crossing) crossings;
    bool moved, failed;
} step_output;

struct crowd {
    ARRAY(mover) movers;
    ARRAY(walker) walkers;
    ARRAY(_Atomic bool) awake;         /* It takes part in the next step. */
    ARRAY(bool) changed;               /* Its pose changed in this tick. */
    ARRAY(_Atomic bool) changed_pages; /* Since the last snapshot. */
    uint32_t moved_by_copse;           /* How many have a motion other than `game`. */
    bool has_paces;                    /* Some actor has had a pace other than 1. */
    const motion_kernels *kernels;

    /* Of the step under way. */
    neighbour_grid grid;
    ARRAY(uint32_t) discs; /* Each slot's index in the grid; while that is filled, its cell. */
    ARRAY(uint32_t) stepping;
    ARRAY(step_output) outputs;
};

/* Gives the world a crowd if it has none, and that a place for each slot. False when memory runs out. */
bool crowd_reach(sim *world);
/* Accepts NULL. */
void crowd_destroy(struct crowd *all);
/* The slot has a new actor, or none. */
void crowd_reset_slot(sim *world, uint32_t slot);
/* The mesh is another, so every walker must find its footing anew. */
void crowd_lose_footings(sim *world);
/* Sets or clears WALKER_LEAVES, by the footing of a walker that has one and is at `position`. */
void crowd_seek_exit(const sim *world, uint32_t slot, vec2 position);
/* Areas have opened or closed. */
void crowd_notice_areas(sim *world);

/* For an actor that Copse moves or steers, and NULL for any other. */
static inline walker *crowd_walker(const sim *world, uint32_t slot)
{
    const struct crowd *all = world->crowd;
    return all && all->movers.items[slot].motion != MOTION_GAME ? &all->walkers.items[slot] : NULL;
}

/* Reading first keeps the line shared among the workers. */
static inline void raise_flag(_Atomic bool *flag)
{
    if (!atomic_load_explicit(flag, memory_order_relaxed))
        atomic_store_explicit(flag, true, memory_order_relaxed);
}

static inline void crowd_note_change(const struct crowd *all, uint32_t slot)
{
    raise_flag(&all->changed_pages.items[slot / WALKERS_PER_PAGE]);
}

static inline void crowd_wake(const struct crowd *all, uint32_t slot)
{
    raise_flag(&all->awake.items[slot]);
    crowd_note_change(all, slot);
}

/* Only on the world's thread. */
static inline void crowd_wake_agent(const sim *world, uint32_t slot)
{
    agent_address at;
    if (sim_address_of(world, slot, &at))
        chunk_wake(at.chunk, at.row);
}

/* How far an actor's position is above its feet. */
static inline float crowd_lift(const sim *world, uint32_t slot)
{
    return world->actors.positions_are_centres ? world->actors.bodies[slot].half_height : 0;
}

/* Where a path for the actor begins. One that is on a link has to finish crossing it first, and one in a closed area to
 * leave that. */
static inline vec3 crowd_path_start(const sim *world, uint32_t slot)
{
    const walker *own = crowd_walker(world, slot);
    return own && own->state.flags & (WALKER_ON_LINK | WALKER_LEAVES)
               ? vec3_of_parts(own->state.link_end, own->state.link_end_height, world->def.up)
               : column_get(&world->actors.positions, slot);
}

/* How many times less often than usual the actor senses and avoids. */
static inline uint32_t crowd_pace(const sim *world, uint32_t slot)
{
    return world->crowd && world->crowd->has_paces ? world->crowd->walkers.items[slot].state.pace : 1;
}

/* After a change of the walker's flags or corridor. */
static inline void crowd_update_flags(const struct crowd *all, uint32_t slot)
{
    mover *body = &all->movers.items[slot];
    const walker *own = &all->walkers.items[slot];
    uint32_t has = own->state.flags;
    bool gives_way = body->motion != MOTION_GAME && !(has & (WALKER_PAUSED | WALKER_ON_LINK));
    bool walks = (has & (WALKER_HAS_MOVE | WALKER_PAUSED)) == WALKER_HAS_MOVE && own->state.next < own->corridor.count;
    body->flags = (uint8_t)((body->flags & NEIGHBOUR_SETTLED) | (gives_way ? NEIGHBOUR_GIVES_WAY : 0) |
                            (walks ? NEIGHBOUR_WALKS : 0) | (own->state.climb != 0 ? NEIGHBOUR_CLIMBS : 0) |
                            (has & WALKER_FACES_PLACE && own->state.faced.generation ? NEIGHBOUR_FACES_ACTOR : 0));
}

static inline void walker_lose_footing(walker *own)
{
    own->state.flags &= (uint16_t) ~(WALKER_PLACED | WALKER_LEAVES);
    own->state.polygon = FOOTING_NONE;
    own->around = (clearing){0};
}

#endif
