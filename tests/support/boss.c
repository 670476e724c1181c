#include "tests/support/boss.h"

#include <signal.h>

const char BOSS[] = "tree: boss\n"
                    "blackboard: {Dead: bool, Health: int}\n"
                    "root:\n"
                    "  type: selector\n"
                    "  children:\n"
                    "    - type: action\n"
                    "      action: Pay\n"
                    "      durable: true\n"
                    "      decorators:\n"
                    "        - {type: blackboard, key: Dead, op: is_set, aborts: lower_priority}\n"
                    "        - {type: tag_cooldown, tag: Loot, duration: 86400}\n"
                    "    - {type: action, action: Idle}\n";

static void spawn_boss(copse_world *world)
{
    spawn(world, 1, "boss", "boss");
    CHECK_TEXT(tick(world), "1 start Idle");
}

copse_world *start_boss(copse_client *client)
{
    must_push(client, BOSS);
    copse_world *world = attach(client, (copse_world_def){0});
    spawn_boss(world);
    return world;
}

game start_with_boss(copse_world_def def)
{
    game playing = game_start("checkpoint_seconds: 3600", def);
    must_push(playing.client, BOSS);
    spawn_boss(playing.world);
    return playing;
}

void crash(const game *playing)
{
    daemon_stop(playing->daemon, SIGKILL);
    daemon_start_again(playing->daemon);
}

uint64_t slay(copse_world *world)
{
    copse_actor boss = copse_find_actor(world, 1);
    MUST(world, copse_set_bool(world, boss, name(world, "Dead"), true));
    CHECK_TEXT(tick(world), "1 abort Idle; 1 finish Idle aborted; 1 start Pay");
    return run_of(world, boss);
}
