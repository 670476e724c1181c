/* Actors, agents and the client's copy of their blackboards. */
#include "tests/support/game.h"

#include "core/base/hash.h"
#include "tests/support/allocation.h"

#include <math.h>

static void check_written_keys(copse_world *world, copse_actor guard)
{
    CHECK(key(world, guard, "Alert").boolean && key(world, guard, "Speed").real == 2.25F);
    CHECK_INT(key(world, guard, "Health").integer, -7);
    CHECK_TEXT(key(world, guard, "Mood").text, "angry");
    CHECK_TEXT(key(world, guard, "Title").text, "");
    CHECK_TEXT(key(world, guard, "Note").text, "守卫 says\nhalt");
    CHECK_TEXT(key(world, guard, "Prey").text, "Wolf");
    CHECK(key(world, guard, "Post").is_set && key(world, guard, "Facing").vector.y == 90);
    CHECK_INT(key(world, guard, "SelfActor").actor.generation, guard.generation);
}

static void keys_of_every_type_read_back_here_and_elsewhere(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_world *world = playing.world;
    copse_actor guard = spawn(world, 1, "guard", NULL);
    CHECK_INT(key(world, guard, "Health").integer, 100);
    CHECK_TEXT(key(world, guard, "Title").text, "Sir");
    CHECK(!key(world, guard, "Post").is_set && !key(world, guard, "Prey").is_set && !key(world, guard, "Enemy").is_set);
    MUST(world, copse_set_bool(world, guard, name(world, "Alert"), true));
    MUST(world, copse_set_float(world, guard, name(world, "Speed"), 2.25F));
    MUST(world, copse_set_int(world, guard, name(world, "Health"), -7));
    MUST(world, copse_set_text(world, guard, name(world, "Mood"), "angry"));
    MUST(world, copse_clear_key(world, guard, name(world, "Title")));
    MUST(world, copse_set_text(world, guard, name(world, "Note"), "守卫 says\nhalt"));
    MUST(world, copse_set_text(world, guard, name(world, "Prey"), "Wolf"));
    MUST(world, copse_set_vector(world, guard, name(world, "Post"), (copse_vec3){0}));
    MUST(world, copse_set_vector(world, guard, name(world, "Facing"), (copse_vec3){0, 90, 0}));
    check_written_keys(world, guard);
    tick(world);
    check_written_keys(world, guard);
    check_written_keys(attach(playing.client, (copse_world_def){.role = COPSE_READER}), guard);
}

static void a_bad_write_fails_at_once_with_its_cause(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_client *client = playing.client;
    copse_world *world = playing.world;
    copse_actor guard = spawn(world, 1, "guard", "bob"), rock = spawn(world, 2, NULL, NULL);
    copse_name health = name(world, "Health"), mood = name(world, "Mood"), note = name(world, "Note");
    CHECK_FAILS(client, copse_set_int(world, guard, name(world, "Helth"), 1), COPSE_ERR_NOT_FOUND, "mean \"Health\"");
    CHECK_FAILS(client, copse_set_float(world, guard, health, 1), COPSE_ERR_INVALID, "has type int");
    CHECK_FAILS(client, copse_set_float(world, guard, name(world, "Speed"), NAN), COPSE_ERR_INVALID, "finite");
    CHECK_FAILS(client, copse_set_int(world, guard, mood, 2), COPSE_ERR_INVALID, "position 2");
    CHECK_FAILS(client, copse_set_text(world, guard, mood, "angy"), COPSE_ERR_INVALID, "mean \"angry\"");
    CHECK_FAILS(client, copse_set_text(world, guard, note, "\xFF"), COPSE_ERR_INVALID, "UTF-8");
    CHECK_FAILS(client, copse_set_text(world, guard, note, formatted("%4097s", "")), COPSE_ERR_LIMIT, "4096");
    CHECK_FAILS(client, copse_clear_key(world, guard, name(world, "SelfActor")), COPSE_ERR_INVALID, "SelfActor");
    CHECK_FAILS(client, copse_set_int(world, guard, 0, 1), COPSE_ERR_INVALID, "copse_name_of");
    CHECK_FAILS(client, copse_set_int(world, rock, health, 1), COPSE_ERR_NOT_FOUND, "actor 2 has no agent");
    CHECK_FAILS(client, copse_set_int(world, (copse_actor){0}, health, 1), COPSE_ERR_INVALID, "zero");
    CHECK_FAILS(client, copse_set_cooldown(world, guard, mood, -1, false), COPSE_ERR_INVALID, "cooldown");
    copse_agent_def mind = {.size = sizeof mind, .tree = name(world, "gaurd")};
    CHECK_FAILS(client, copse_add_agent(world, rock, &mind), COPSE_ERR_NOT_FOUND, "mean \"guard\"");
    CHECK_FAILS(client, copse_add_agent(world, guard, &mind), COPSE_ERR_CONFLICT, "has an agent");
    copse_actor_def body = {.size = sizeof body, .id = 2};
    CHECK_FAILS(client, copse_add_actor(world, &body, NULL), COPSE_ERR_CONFLICT, "id 2");
    body = (copse_actor_def){.size = sizeof body, .id = 3, .name = "bob"};
    CHECK_FAILS(client, copse_add_actor(world, &body, NULL), COPSE_ERR_CONFLICT, "\"bob\"");
    CHECK_INT(copse_name_of(world, "two words"), 0);
    CHECK_TEXT(tick(world), "1 start Idle");
}

/* More writes than the library holds back at once, and changes of row between them. */
static void the_last_write_is_the_one_that_is_read(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_world *world = playing.world;
    copse_name health = name(world, "Health");
    copse_actor first = spawn(world, 1, "guard", NULL), second = spawn(world, 2, "guard", NULL);
    for (int32_t value = 1; value <= 20000; value++)
        REQUIRE(copse_set_int(world, value % 2 ? first : second, health, value) == COPSE_OK);
    CHECK_INT(key(world, first, "Health").integer, 19999);
    CHECK_INT(key(world, second, "Health").integer, 20000);

    MUST(world, copse_set_int(world, first, health, 5));
    MUST(world, copse_clear_key(world, first, health));
    CHECK_INT(key(world, first, "Health").integer, 0);

    MUST(world, copse_set_int(world, first, health, 6));
    MUST(world, copse_remove_agent(world, first));
    CHECK_FAILS(playing.client, copse_set_int(world, first, health, 7), COPSE_ERR_NOT_FOUND, "has no agent");
    MUST(world,
         copse_add_agent(world, first, &(copse_agent_def){sizeof(copse_agent_def), .tree = name(world, "guard")}));
    CHECK_INT(key(world, first, "Health").integer, 100);
}

static void slots_are_reused_from_the_next_tick_oldest_first(void)
{
    game playing = game_start("limits: {actors: 3}", (copse_world_def){0});
    copse_world *world = playing.world;
    copse_actor first = spawn(world, 1, "guard", "a"), second = spawn(world, 2, NULL, NULL);
    tick(world);
    MUST(world, copse_remove_actor(world, second, false));
    MUST(world, copse_remove_actor(world, first, false));
    CHECK_FAILS(playing.client, copse_stop_agent(world, first), COPSE_ERR_STALE, "removed");
    CHECK_INT(spawn(world, 1, NULL, "a").slot, 2);
    CHECK_TEXT(tick(world), "1 abort Idle; 1 finish Idle aborted; 1 done selector aborted");
    copse_actor reused = spawn(world, 4, NULL, NULL);
    CHECK(reused.slot == second.slot && reused.generation == 2);
    CHECK_INT(spawn(world, 5, NULL, NULL).slot, first.slot);
    copse_actor_def body = {.size = sizeof body, .id = 6};
    CHECK_FAILS(playing.client, copse_add_actor(world, &body, NULL), COPSE_ERR_LIMIT, "3 actors");
    CHECK_TEXT(tick(world), "");
}

static void removing_an_actor_can_clear_the_keys_that_hold_it(void)
{
    copse_world *world = game_start(NULL, (copse_world_def){0}).world;
    copse_actor guards[] = {spawn(world, 1, "guard", NULL), spawn(world, 2, "guard", NULL)};
    copse_actor players[] = {spawn(world, 3, NULL, NULL), spawn(world, 4, NULL, NULL)};
    for (int i = 0; i < 2; i++)
        MUST(world, copse_set_actor(world, guards[i], name(world, "Enemy"), players[i]));
    tick(world);
    MUST(world, copse_remove_actor(world, players[0], false));
    MUST(world, copse_remove_actor(world, players[1], true));
    CHECK_TEXT(tick(world), "2 abort Chase; 2 finish Chase aborted; 2 start Idle");
    CHECK(!key(world, guards[0], "Enemy").is_set && !key(world, guards[1], "Enemy").is_set);
}

static void an_agent_is_paused_given_another_tree_and_removed(void)
{
    copse_world *world = game_start(NULL, (copse_world_def){0}).world;
    copse_actor guard = spawn(world, 1, "guard", NULL);
    MUST(world, copse_pause_agent(world, guard, true));
    MUST(world, copse_set_int(world, guard, name(world, "Health"), 40));
    CHECK_TEXT(tick(world), "");
    MUST(world, copse_pause_agent(world, guard, false));
    MUST(world, copse_set_user(world, guard, 9));
    CHECK_TEXT(tick(world), "9 start Idle");
    MUST(world, copse_restart_agent(world, guard, name(world, "sentry")));
    MUST(world, copse_set_int(world, guard, name(world, "Ammo"), 3));
    MUST(world, copse_publish(world, guard, name(world, "Awake"), false));
    CHECK_INT(key(world, guard, "Health").integer, 40);
    CHECK_TEXT(tick(world), "9 abort Idle; 9 finish Idle aborted; 9 done selector aborted; 9 start Rest");
    CHECK(key(world, guard, "Health").integer == 40 && key(world, guard, "Ammo").integer == 3);
    MUST(world, copse_remove_agent(world, guard));
    CHECK_TEXT(tick(world), "9 abort Rest; 9 finish Rest aborted; 9 done selector aborted");
    CHECK(info(world).agents == 0 && info(world).actors == 1);
}

static void an_agent_moves_to_another_world(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_world *home = playing.world, *abroad = attach(playing.client, (copse_world_def){.name = "abroad"});
    copse_actor guard = spawn(home, 1, "guard", NULL);
    MUST(home, copse_set_actor(home, guard, name(home, "Enemy"), spawn(home, 2, NULL, NULL)));
    MUST(home, copse_set_cooldown(home, guard, name(home, "Shout"), 30, false));
    tick(home);
    copse_actor wolf = spawn(abroad, 2, NULL, NULL), arrival = spawn(abroad, 1, NULL, NULL);
    copse_bytes state;
    MUST(home, copse_export_agent(home, guard, &state));
    MUST(abroad, copse_import_agent(abroad, arrival, state, 7));
    CHECK_TEXT(tick(abroad), "7 start Chase resumed");
    CHECK_INT(key(abroad, arrival, "Enemy").actor.slot, wolf.slot);
    CHECK(cooldown(abroad, arrival, "Shout") > 29);

    MUST(abroad, copse_import_agent(abroad, wolf, (copse_bytes){"rubbish", 7}, 8));
    MUST(abroad, copse_tick(abroad, TICK));
    CHECK_INT(copse_refused_inputs(abroad, NULL), 1);
    CHECK_INT(info(abroad).agents, 1);
}

/* ---- The copy against the daemon's own state ---- */

enum { IDS = 24 };

static void act_at_random(copse_world *world, uint64_t *random)
{
    uint64_t id = random_next(random) % IDS, draw = random_next(random) % 12, number = random_next(random) % IDS;
    copse_actor actor = copse_find_actor(world, id);
    copse_agent_def mind = {.size = sizeof mind, .tree = name(world, number % 2 ? "guard" : "scribe"), .user = id};
    if (!actor.generation)
        spawn(world, id, NULL, NULL);
    else if (draw == 0)
        copse_remove_actor(world, actor, number % 2);
    else if (draw == 1)
        copse_remove_agent(world, actor);
    else if (draw == 2)
        copse_restart_agent(world, actor, number % 3 ? mind.tree : 0);
    else if (draw < 6)
        copse_add_agent(world, actor, &mind);
    else if (draw < 8)
        copse_set_int(world, actor, name(world, "Health"), (int32_t)number);
    else if (draw < 10)
        copse_set_text(world, actor, name(world, "Note"), formatted("note %d", (int)number));
    else
        copse_set_actor(world, actor, name(world, "Enemy"), copse_find_actor(world, number));
}

static const char *describe_actor(copse_world *world, uint64_t id)
{
    copse_actor actor = copse_find_actor(world, id);
    copse_actor_info about = {.size = sizeof about};
    if (copse_get_actor_info(world, actor, &about) != COPSE_OK || !about.tree)
        return formatted("%u.%u", actor.slot, actor.generation);
    copse_actor enemy = key(world, actor, "Enemy").actor;
    return formatted("%u.%u %s %d %u.%u %s", actor.slot, actor.generation, copse_name_text(world, about.tree),
                     key(world, actor, "Health").integer, enemy.slot, enemy.generation, key(world, actor, "Note").text);
}

static void the_copy_follows_any_mix_of_inputs(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_world *world = playing.world, *onlooker = attach(playing.client, (copse_world_def){.role = COPSE_READER});
    must_push(playing.client,
              "tree: scribe\nblackboard: {Note: string, Health: int, Enemy: actor}\n"
              "root: {type: sequence, children: [{type: set_key, key: Health, value: 55},\n"
              "  {type: set_key, key: Note, value: mine}, {type: set_key, key: Enemy, from: SelfActor}]}");
    uint64_t random = 1;
    for (int round = 0; round < 150; round++) {
        for (int step = 0; step < 30; step++) {
            if (step == 15)
                MUST(world, copse_tick_begin(world, TICK));
            act_at_random(world, &random);
        }
        MUST(world, copse_tick_end(world));
        tick(world);
        MUST(onlooker, copse_refresh(onlooker));
        CHECK_INT(info(world).agents, info(onlooker).agents);
        for (uint64_t id = 0; id < IDS; id++)
            CHECK_TEXT(describe_actor(world, id), describe_actor(onlooker, id));
    }
}

static copse_status play_briefly(copse_client *client, copse_world **world)
{
    copse_actor actor;
    copse_actor_def body = {.size = sizeof body, .id = 2, .name = "new"};
    copse_status status = try_attach(client, (copse_world_def){.take_over = true}, world);
    if (status == COPSE_OK && copse_find_actor(*world, 2).generation)
        status = copse_remove_actor(*world, copse_find_actor(*world, 2), true);
    if (status == COPSE_OK)
        status = copse_add_actor(*world, &body, &actor);
    if (status != COPSE_OK)
        return status;
    copse_agent_def mind = {.size = sizeof mind, .tree = copse_name_of(*world, "guard")};
    status = copse_add_agent(*world, actor, &mind);
    if (status == COPSE_OK)
        status = copse_set_text(*world, actor, copse_name_of(*world, "Note"), "text");
    return status == COPSE_OK ? copse_tick(*world, TICK) : status;
}

static void a_failed_allocation_in_the_game_is_an_ordinary_error(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    spawn(playing.world, 1, "guard", "old");
    tick(playing.world);
    for (uint64_t nth = 1;; nth++) {
        copse_world *world;
        allocation_fail(nth);
        copse_status status = play_briefly(playing.client, &world);
        bool failed = allocation_failed();
        CHECK_INT(status, failed ? COPSE_ERR_MEMORY : COPSE_OK);
        copse_detach(world);
        if (!failed)
            break;
    }
}

TEST_MAIN(TEST(keys_of_every_type_read_back_here_and_elsewhere), TEST(a_bad_write_fails_at_once_with_its_cause),
          TEST(the_last_write_is_the_one_that_is_read), TEST(slots_are_reused_from_the_next_tick_oldest_first),
          TEST(removing_an_actor_can_clear_the_keys_that_hold_it),
          TEST(an_agent_is_paused_given_another_tree_and_removed), TEST(an_agent_moves_to_another_world),
          TEST(the_copy_follows_any_mix_of_inputs), TEST(a_failed_allocation_in_the_game_is_an_ordinary_error))
