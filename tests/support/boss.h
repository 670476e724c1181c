/* A boss that pays out its loot once a day, for the tests of what lasts. */
#ifndef TESTS_SUPPORT_BOSS_H
#define TESTS_SUPPORT_BOSS_H

#include "tests/support/game.h"

/* It starts the durable action Pay when its key Dead is set, and leaving that starts the tag cooldown Loot. */
extern const char BOSS[];

/* Attaches to world "w", and adds boss 1, which then has its first tick. */
copse_world *start_boss(copse_client *client);
/* A daemon whose checkpoints are an hour apart, and boss 1, which has had its first tick. */
game start_with_boss(copse_world_def def);
/* Kills the daemon and starts it again. The game makes no call. */
void crash(const game *playing);
/* Kills the boss, and returns the run of its payout. */
uint64_t slay(copse_world *world);

#endif
