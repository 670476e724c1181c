/* A daemon with a small game on it, and programs that run beside a test. All of it ends with the test. */
#ifndef TESTS_CLI_VIEW_FIXTURE_H
#define TESTS_CLI_VIEW_FIXTURE_H

#include "tests/support/daemon.h"
#include "tests/support/suite.h"

/* Names that would do harm if they were taken for markup or for shell words. */
#define HOSTILE_WORLD "<i>w&$(id)`id`"
#define HOSTILE_ACTOR "<img/src=x/onerror=alert(1)>"
#define HOSTILE_TASK "</b><script>alert(2)</script>"
#define HOSTILE_TEXT "<svg onload=alert(3)>&amp;"

/* The hero's id needs all 64 bits. */
#define HERO_ID "18446744073709551557"

/* A floor of 20 by 20 m, Z up, with an area "door". In its middle stands the hero, called HOSTILE_ACTOR, at
 * HOSTILE_TASK, because "Attack" cools down; "Flee" is blocked by the key Afraid. Two more agents are at "Flee", and
 * the player, whose name is the hero's id, has no agent. */
typedef struct view_fixture {
    test_daemon *daemon;
    copse_client *client;
    copse_world *world;
    copse_actor hero;
} view_fixture;

view_fixture fixture_open(const char *world_name);
/* Attaches to a world of the fixture's daemon, and creates it if need be. */
copse_world *fixture_attach(const view_fixture *fixture, const char *world_name);
void fixture_tick(const view_fixture *fixture);

/* Whether it is on PATH. If not, this says that the test is skipped, or fails it when CI is "true". */
bool have_program(const char *name);

struct viewer {
    pid_t pid; /* 0 once it has been stopped. */
    unsigned port;
};

/* Runs `copse view --port 0` and returns once it listens. */
struct viewer *viewer_start(const test_daemon *daemon);
/* With one more option. */
struct viewer *viewer_start_with(const test_daemon *daemon, const char *option);
/* Sends SIGTERM and returns the exit status, or -1. */
int viewer_stop(struct viewer *viewer);

/* For a loop that waits for something: sleeps a moment, and returns false after half a minute of that. */
bool keep_waiting(int *rounds);

#endif
