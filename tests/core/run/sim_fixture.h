/* A simulation in the test's own process, with a trace of its events. It lasts until the test ends. */
#ifndef TESTS_CORE_RUN_SIM_FIXTURE_H
#define TESTS_CORE_RUN_SIM_FIXTURE_H

#include "core/run/sim.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

enum { STAGE_DT = 100000, STAGE_MOST_TREES = 8 };

/* Every kind, and built-in tasks. */
#define ALL_EVENTS (((1U << EVENT_KIND_COUNT) - 1) | EVENTS_OF_BUILT_IN_TASKS)
#define TREES(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct stage {
    sim *world;
    sim_def def;
    uint32_t events;
    bool (*answer)(const struct stage *play, const tick_question *question); /* NULL: false. */
    uint32_t rounds, questions;                                              /* In the last tick. */
    ARRAY(tick_event) last;                                                  /* Its events. */
    blackboard_listener listener;                                            /* If set, it takes the key updates. */
    ARRAY(uint8_t) answers;
    buffer trace;
} stage;

tree_set stage_trees(const char *const *documents);
/* The first tick has begun. */
stage *stage_create(const char *const *documents);
stage *stage_create_with(sim_def def, uint32_t events);
name_id name(stage *play, const char *text);
/* The actor's id and the agent's word are its slot plus 1. `tree` may be NULL. */
actor_ref stage_spawn(stage *play, const char *tree);
void stage_set(stage *play, actor_ref actor, const char *key, key_value value);
#define BOOL_VALUE(value) ((key_value){.type = KEY_BOOL, .integer = (value)})
#define INT_VALUE(value) ((key_value){.type = KEY_INT, .integer = (value)})
#define FLOAT_VALUE(value) ((key_value){.type = KEY_FLOAT, .real = (value)})
#define ACTOR_VALUE(value) ((key_value){.type = KEY_ACTOR, .actor = (value)})
#define STRING_VALUE(value) ((key_value){.type = KEY_STRING, .text = span_of(value)})
/* With its text in the test's memory. */
key_value stage_get(stage *play, actor_ref actor, const char *key);

/* Runs the tick that has begun, and keeps its events. */
void stage_run(stage *play);
void stage_begin(stage *play);
/* Such as "start Walk, abort Walk", with "N:" before each event of an agent other than the first. */
const char *stage_trace(stage *play);
/* All three in turn. */
const char *stage_tick(stage *play);
/* Ticks until something happens, and returns how many that took. */
int stage_wait(stage *play, int most);
/* Between ticks: goes on in a new simulation, restored from a snapshot of the old. */
void stage_restore(stage *play);

#endif
