/* A scene is a game with some bodies on the level scenarios/keep.obj. It reads their poses and events after each tick.
 */
#ifndef TESTS_MOTION_SCENE_H
#define TESTS_MOTION_SCENE_H

#include "tests/support/game.h"

enum { MOST_ACTORS = 128 };
#define DT 0.05
#define SPEED 3.0F
#define LEVELS "tests/motion/scenarios/"

typedef struct body {
    copse_actor actor;
    copse_vec3 position, velocity, facing;
    copse_result result; /* Of its last move_to or face. */
    copse_move_failure failure;
    uint32_t links_entered, links_left;
} body;

typedef struct scene {
    game playing;
    copse_world *world;
    body bodies[MOST_ACTORS]; /* By slot. */
    uint32_t count;
} scene;

extern const copse_world_def WORLD;

void push_level(const scene *play, const char *level);
/* The tree `t` is that one task, with the keys Goal and Other. */
void begin_with(scene *play, game connected, const char *task);
void begin(scene *play, const char *task);
void set_motion(const scene *play, const body *self, copse_motion motion, uint32_t pace);
body *add_body(scene *play, copse_vec3 position, copse_motion motion);
body *send_to(const scene *play, body *self, copse_vec3 goal);
body *add_walker(scene *play, copse_vec3 position, copse_vec3 goal);
void step(scene *play, double dt);
void play_for(scene *play, double seconds);

#endif
