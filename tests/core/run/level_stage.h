/* A stage on a baked level, Y up in metres, whose agents ask what the daemon's would. */
#ifndef TESTS_CORE_RUN_LEVEL_STAGE_H
#define TESTS_CORE_RUN_LEVEL_STAGE_H

#include "daemon/nav/world_nav.h"
#include "tests/core/run/sim_fixture.h"
#include "tests/support/levels.h"
#include "tests/support/plain_sight.h"

typedef struct level_stage {
    stage *play;
    mesh_pair *level;
    world_nav nav;
    uint64_t random;
    bool is_town;
    vec3 hub; /* On the level's largest island. */
} level_stage;

/* Runs `check` on two random towns and, where they are present, on the sample levels. The first tick has begun. */
void check_levels(const char *tree, void (*check)(level_stage *on));
/* A point of the floor within so many metres of the hub. */
vec3 level_point(level_stage *on, float radius);
/* As stage_restore, with the level. */
void level_restore(level_stage *on);
/* Whether one such actor sees the centre or the eye of another, by the plain test. */
bool plainly_visible(const level_stage *on, vec3 feet, vec3 other_feet);
/* An actor 1.8 m tall. */
actor_ref level_spawn(level_stage *on, const char *tree, vec3 feet);

#endif
