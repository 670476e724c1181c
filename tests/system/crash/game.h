/* A game whose inputs, writer, pushes and operator's commands are a function of the tick and of what its agents have
 * under way. So it can take up a world at any tick, and must then see the events of a run that was never interrupted.
 */
#ifndef TESTS_SYSTEM_CRASH_GAME_H
#define TESTS_SYSTEM_CRASH_GAME_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { GAME_TICKS = 300 };

/* It lies in memory that the game's process shares with the test. */
typedef struct game_log {
    uint64_t expected[GAME_TICKS + 1]; /* A hash of each tick's events. */
    bool recording;                    /* Fill those in, rather than compare. */
    bool answers_false;                /* As the daemon does for a game that dies in a round. */
    atomic_bool starts_fresh;          /* Until the attach has succeeded. */
    bool outlives_daemons;             /* It ticks on, and never attaches again. */
    bool uses_socket;
    atomic_uint outages;
    atomic_uint opened_tick, tick;
    atomic_uint safe_tick;   /* The world may not open before this one. */
    atomic_uint synced_tick; /* Nor, after a power cut, before this one. */
    char fault[1200];
} game_log;

typedef enum game_ending { GAME_COMPLETE, GAME_LOST_DAEMON, GAME_FAULT } game_ending;

game_ending game_play(const char *endpoint, game_log *log);

#endif
