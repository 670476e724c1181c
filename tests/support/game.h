/* A small game against a real daemon. What fails here ends the test. */
#ifndef TESTS_SUPPORT_GAME_H
#define TESTS_SUPPORT_GAME_H

#include "tests/support/daemon.h"
#include "tests/support/suite.h"

#include <unistd.h>

#define TICK 0.1

/* Chases while it has an Enemy, and otherwise idles. It has a key of each type. */
extern const char GUARD[];
/* Asks Awake and then Armed before it shoots, and otherwise rests. */
extern const char SENTRY[];

typedef struct game {
    test_daemon *daemon;
    copse_client *client;
    copse_world *world;
} game;

/* A daemon with GUARD and SENTRY, and a driver called "game" on world "w". `settings` may be NULL. */
game game_start(const char *settings, copse_world_def def);
/* The def's size is filled in, and its name if it has none. */
copse_status try_attach(copse_client *client, copse_world_def def, copse_world **world);
copse_world *attach(copse_client *client, copse_world_def def);
/* Stops the daemon with this signal, starts it, and attaches again. */
void game_restart(game *playing, int signal_number, copse_world_def def);
/* The same with SIGKILL, and with nothing of the journals left, which is the worst that a power cut can do. */
void game_restart_at_checkpoint(game *playing, copse_world_def def);
/* Returns once all its threads stand still. SIGCONT thaws it. */
void daemon_freeze(const test_daemon *daemon);

/* Defines a test that runs `name##_over` with each transport. */
#define OVER_BOTH(name)                                                                                                \
    static void name##_over(copse_transport transport);                                                                \
    static void name(void)                                                                                             \
    {                                                                                                                  \
        name##_over(COPSE_TRANSPORT_SHM);                                                                              \
        name##_over(COPSE_TRANSPORT_SOCKET);                                                                           \
    }                                                                                                                  \
    static void name##_over(copse_transport transport)

#define MUST(world, call) must_succeed(world, call, #call, __FILE__, __LINE__)
void must_succeed(const copse_world *world, copse_status status, const char *call, const char *file, unsigned line);

/* Checks the status, and that the client's error names the cause. */
#define CHECK_FAILS(client, call, status, cause)                                                                       \
    (CHECK_INT(call, status), CHECK_CONTAINS(copse_error_text(client), cause))

/* The agent's word is its id. `tree` and `actor_name` may be NULL. */
copse_actor spawn(copse_world *world, uint64_t id, const char *tree, const char *actor_name);
copse_name name(copse_world *world, const char *text);
copse_value key(copse_world *world, copse_actor actor, const char *key_name);
copse_world_info info(copse_world *world);
double cooldown(copse_world *world, copse_actor actor, const char *tag);

/* The last events, as in "1 abort Idle; 1 finish Idle aborted", with "resumed" where it applies. */
const char *events(copse_world *world);
/* Ticks, checks that no input was refused, and gives the events. */
const char *tick(copse_world *world);
/* Repeats the call, for a few seconds at most, while it finds no daemon. Leaves its status in `status`. */
#define ONCE_BACK(status, call)                                                                                        \
    for (int tries_ = 0; ((status) = (call)) == COPSE_ERR_NO_DAEMON && tries_ < 2000; tries_++)                        \
    usleep(5000)
/* Like `tick`, for a session whose daemon has been away. */
const char *tick_once_back(copse_world *world);
/* That of the agent's last start event. */
uint64_t run_of(copse_world *world, copse_actor actor);

/* The reply's JSON, compact. */
const char *ask(copse_client *client, const char *operation, const char *arguments);
/* Repeats the request, for a few seconds at most, until its reply holds this text. */
void await_reply(copse_client *client, const char *operation, const char *arguments, const char *part);

#endif
