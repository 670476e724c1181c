/* The guard workload: a game that moves its actors, writes keys and ends actions, the same for every engine. */
#ifndef TESTS_BENCH_TICKS_GUARDS_H
#define TESTS_BENCH_TICKS_GUARDS_H

#include "core/base/array.h"

#include <copse.h>

enum {
    TICK_MICROS = 33333,
    SHORTEST_ACTION = 10,
    LONGEST_ACTION = 60,
    WHEEL_TICKS = 64,
    FULL_HEALTH = 100,
    HURT_BELOW = 25
};
enum guard_action { FLEE, ATTACK, CHASE, WALK, ACTION_COUNT };

#define NO_ENEMY UINT32_MAX

typedef struct key_write {
    uint32_t agent, value;
} key_write;

typedef struct action_run {
    uint32_t agent, action, tick;
    uint64_t token;
} action_run;

typedef ARRAY(action_run) run_list;

typedef struct guard_game {
    uint32_t count, tick;
    uint64_t random, checksum;
    copse_vec3 *positions, *forwards;
    uint8_t *healths;
    uint32_t *start_ticks; /* Of each agent's action. */
    run_list wheel[WHEEL_TICKS];

    /* This tick's inputs. */
    ARRAY(uint32_t) turned;
    ARRAY(key_write) enemy_writes, health_writes;
    run_list finished;
    /* The engine's output; it has room for one start for each agent. */
    run_list started;
} guard_game;

void game_create(guard_game *game, uint32_t count);
void game_destroy(guard_game *game);
/* The game's own work before and after the engine's tick, which is not timed. */
void game_prepare(guard_game *game);
void game_absorb(guard_game *game);

/* The guard tree as a hand-written state machine. */
typedef struct baseline baseline;
baseline *baseline_create(uint32_t count);
void baseline_tick(baseline *machine, guard_game *game);

/* The same in a Copse world. */
typedef struct guard_world {
    copse_world *world;
    copse_persist persist; /* Set it before the attach. */

    copse_name enemy, health, actions[ACTION_COUNT];
} guard_world;

/* Stores `guard`; `guard_asking`, in which the Health test is a custom decorator; and `guard_wide`, which behaves alike
 * but measures in 3D and has a parallel, so that it misses the engine's shortest paths. `guard_grouped` shares its
 * Enemy and claims the right to attack. */
void guards_push(copse_client *client);

/* How often each kind of edit has been made to `guard`. */
typedef struct guard_edits {
    int numbers;  /* The duration of a cooldown is changed. */
    int branches; /* A last branch with a cooldown is added, so an agent's state grows. */
    int keys;     /* A key is added, so the game gets every blackboard again. */
    int roots;    /* A service on the root is changed, so every agent starts afresh. */
} guard_edits;

void guards_push_edited(copse_client *client, guard_edits edits, bool dry_run);

void guards_attach(guard_world *guards, copse_client *client, guard_game *game, const char *name,
                   copse_transport transport);
void guards_spawn(guard_world *guards, const guard_game *game, const char *tree);
void guards_send(const guard_world *guards, const guard_game *game);
void guards_read(const guard_world *guards, guard_game *game);

#endif
