/* Avoidance (B100) keeps a walker clear of its neighbours, in two layers.
 *
 * Dodging looks ahead, as reciprocal velocity obstacles do: for each neighbour that it would pass too closely, the
 * walker takes its share of the sideways change of velocity that makes room.
 *
 * Contacts look at this step alone, as position-based crowds do. Actors that touch push each other apart, and neither
 * may use more than its half of the gap between their cores. That keeps a dense crowd apart, where no dodge is left. */
#ifndef CORE_MOTION_AVOIDANCE_H
#define CORE_MOTION_AVOIDANCE_H

#include "core/motion/crowd.h"

/* The walker as it is at the start of a step. */
typedef struct avoider {
    const struct crowd *all;
    const mover *body;
    const walker_state *state;
    uint32_t slot, layer;
    vec2 position;
    float height, radius, half_height;
    vec2 wish;    /* The velocity that it would take if it were alone. */
    float speed;  /* Its limit. */
    float rest;   /* The length of what is left of its corridor. */
    float period; /* Seconds that the step takes. */
} avoider;

/* The walker may move towards `normal` at `limit` at most. */
typedef struct contact {
    vec2 normal;
    float limit;
} contact;

typedef struct surroundings {
    vec2 dodge, push;   /* Velocities to add: the first within its acceleration, and the second at once. */
    float most_speed;   /* At which it can follow those ahead of it. */
    bool goal_is_taken; /* By standing actors, of which it has reached one. */
    bool has_company;   /* It may touch somebody before it next looks ahead. */
    bool backs_away, is_in_throng;
    uint32_t contact_count;
    contact contacts[MOST_NEIGHBOURS];
} surroundings;

/* Adds the walker's contacts and their push, and wakes the standing actors that should make room. */
void avoidance_feel(const avoider *self, surroundings *found);
/* The same, and finds all the rest, for a walker that will look again in so many seconds. */
void avoidance_look_ahead(const avoider *self, float seconds, surroundings *found);
/* A velocity near the given one that keeps to the contacts. */
vec2 avoidance_constrain(const surroundings *found, vec2 velocity);
/* How much of the velocity keeps to them, from 0 to 1. */
float avoidance_allowed_share(const surroundings *found, vec2 velocity);
/* For an actor that the game has moved, added or resized: wakes those that it touches. */
void avoidance_wake_touched(const avoider *self);

#endif
