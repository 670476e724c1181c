/* What the two workloads share: the town, a world in it, and timing its ticks. Any failure ends the program. */
#ifndef TESTS_BENCH_CROWD_TOWN_H
#define TESTS_BENCH_CROWD_TOWN_H

#include "tests/support/levels.h"
#include "tests/support/samples.h"

#include <jansson.h>

enum { TOWN_SIDE = 800, WARM_UP_TICKS = 60, TICKS_A_SECOND = 30 };
#define RADIUS 0.34F
#define WALKING_SPEED 3.0F

typedef struct town {
    buffer baked;
    mesh_pair *pair; /* The game's own copy, from which it picks places. */
} town;

/* A world on a daemon of its own, with default settings. */
typedef struct town_world {
    copse_client *client;
    copse_world *world;
    uint32_t actors;
    vec3 *positions, *velocities, *facings; /* By slot. */
    samples ticks;                          /* Microseconds. */
} town_world;

void require(bool condition, const char *message);
void world_check(const town_world *game, copse_status status);
/* Zeroed. */
void *allocate(size_t count, size_t size);
double now_micros(void);
/* With a radius of 0, anywhere that can be reached from there. */
vec3 town_random_place(const town *level, vec3 from, float radius, uint64_t *random);

void world_open(town_world *game, const town *level, const char *tree, uint32_t workers, uint32_t most_actors);
void world_close(town_world *game);
/* With a tree, it is an agent that Copse moves. */
copse_actor world_spawn(town_world *game, vec3 position, const char *tree);
/* The daemon's status, which the caller frees. */
json_t *world_status(town_world *game);
/* Of a number, from one status to a later one. */
double growth_of(const json_t *before, const json_t *after, const char *key);
/* Runs a tick, and reads the poses. */
void world_tick(town_world *game);

typedef struct hunt hunt;
hunt *hunt_start(const town *level, uint32_t wolves, uint32_t workers);
/* Plays so many of the ticks that it has left. */
void hunt_play(hunt *run, uint32_t ticks);
/* Plays the rest, prints measures that begin with `name`, frees it, and returns the median tick. */
double hunt_finish(hunt *run, const char *name);

/* Returns the median of DetourCrowd's update, in microseconds. With `wolves`, DetourCrowd plays too, and all three take
 * turns. */
double bench_errands(const town *level, hunt *wolves);

#endif
