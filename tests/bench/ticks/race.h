/* Games of guards that take turns, so that a noisy moment falls on all of them alike. */
#ifndef TESTS_BENCH_TICKS_RACE_H
#define TESTS_BENCH_TICKS_RACE_H

#include "tests/bench/ticks/guards.h"
#include "tests/bench/ticks/rig.h"

typedef struct runner {
    const char *name;
    guard_game game;
    baseline *machine; /* NULL for a Copse world. */
    guard_world guards;
    pid_t daemon;
    bool counts_cores; /* After each turn. */
    samples ticks;
    samples cores;
    double game_cpu, daemon_cpu; /* Microseconds in the timed ticks. */
} runner;

/* Only the game: the rest follows with one of the next two. */
void runner_create(runner *self, const char *name, uint32_t agents);
void runner_use_baseline(runner *self);
void runner_use_copse(runner *self, const rig *bench, const char *tree, copse_transport transport);
/* Returns the timed part, in microseconds. */
double runner_tick(runner *self);
void runner_destroy(runner *self);

/* Warms them up and times them, and fails unless those of one size started the same actions. Prints each one's
 * figures and sets its median. */
void race(runner *runners, size_t count, double *medians);

#endif
