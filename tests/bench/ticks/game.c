#include "core/base/hash.h"
#include "tests/bench/ticks/guards.h"
#include "tests/bench/ticks/rig.h"

#include <math.h>

enum { SQUARE_WIDTH = 600, STEP = 5 };

static uint32_t random_below(guard_game *game, uint32_t bound)
{
    return (uint32_t)(random_next(&game->random) % bound);
}

void game_create(guard_game *game, uint32_t count)
{
    *game = (guard_game){
        .count = count,
        .positions = rig_memory(count, sizeof(copse_vec3)),
        .forwards = rig_memory(count, sizeof(copse_vec3)),
        .healths = rig_memory(count, 1),
        .start_ticks = rig_memory(count, sizeof(uint32_t)),
        .started = {rig_memory(count, sizeof(action_run)), 0, count},
    };
    /* Touched now, so that it does not count as the library's memory later. */
    uint32_t room = count / 16 + 16;
    for (int i = 0; i < WHEEL_TICKS; i++)
        game->wheel[i] = (run_list){rig_memory(room, sizeof(action_run)), 0, room};
    for (uint32_t i = 0; i < count; i++) {
        float angle = (float)random_below(game, 3600) * (float)(M_PI / 1800);
        game->positions[i].x = (float)random_below(game, SQUARE_WIDTH * 100) / 100;
        game->positions[i].y = (float)random_below(game, SQUARE_WIDTH * 100) / 100;
        game->forwards[i] = (copse_vec3){cosf(angle), sinf(angle), 0};
        game->healths[i] = FULL_HEALTH;
    }
}

void game_destroy(guard_game *game)
{
    free(game->positions);
    free(game->forwards);
    free(game->healths);
    free(game->start_ticks);
    for (int i = 0; i < WHEEL_TICKS; i++)
        ARRAY_FREE(game->wheel[i]);
    ARRAY_FREE(game->turned);
    ARRAY_FREE(game->enemy_writes);
    ARRAY_FREE(game->health_writes);
    ARRAY_FREE(game->finished);
    ARRAY_FREE(game->started);
}

static void move_actors(guard_game *game)
{
    game->turned.count = 0;
    for (uint32_t i = 0; i < game->count; i++) {
        copse_vec3 *at = &game->positions[i], *forward = &game->forwards[i];
        at->x += STEP * forward->x;
        at->y += STEP * forward->y;
        bool turns_x = at->x < 0 || at->x > SQUARE_WIDTH, turns_y = at->y < 0 || at->y > SQUARE_WIDTH;
        if (!turns_x && !turns_y)
            continue;
        forward->x = turns_x ? -forward->x : forward->x;
        forward->y = turns_y ? -forward->y : forward->y;
        rig_require(ARRAY_PUSH(game->turned, i), "out of memory");
    }
}

/* One agent in each stretch of 50 gets an Enemy, and one in each 100 a Health. */
static void choose_writes(guard_game *game)
{
    game->enemy_writes.count = game->health_writes.count = 0;
    for (uint32_t first = 0; first + 50 <= game->count; first += 50) {
        key_write write = {.agent = first + random_below(game, 50)};
        write.value = random_below(game, 2) ? NO_ENEMY : random_below(game, game->count);
        rig_require(ARRAY_PUSH(game->enemy_writes, write), "out of memory");
    }
    for (uint32_t first = 0; first + 100 <= game->count; first += 100) {
        key_write write = {.agent = first + random_below(game, 100)};
        write.value = 1 + random_below(game, FULL_HEALTH);
        game->healths[write.agent] = (uint8_t)write.value;
        rig_require(ARRAY_PUSH(game->health_writes, write), "out of memory");
    }
}

void game_prepare(guard_game *game)
{
    game->tick++;
    move_actors(game);
    choose_writes(game);
    run_list *due = &game->wheel[game->tick % WHEEL_TICKS];
    game->finished.count = game->started.count = 0;
    ARRAY_EACH (run, *due) {
        /* In this tree an aborted action is always followed by another, which has its own time. */
        if (game->start_ticks[run->agent] != run->tick)
            continue;
        rig_require(ARRAY_PUSH(game->finished, *run), "out of memory");
    }
    due->count = 0;
}

void game_absorb(guard_game *game)
{
    ARRAY_EACH (run, game->started) {
        uint64_t hash = hash_add(hash_add(game->tick, run->agent), run->action);
        game->checksum = hash_add(game->checksum, hash);
        uint32_t due = game->tick + SHORTEST_ACTION + (uint32_t)(hash % (LONGEST_ACTION - SHORTEST_ACTION + 1));
        game->start_ticks[run->agent] = run->tick = game->tick;
        rig_require(ARRAY_PUSH(game->wheel[due % WHEEL_TICKS], *run), "out of memory");
    }
}
