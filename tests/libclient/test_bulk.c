/* Columns, held events and the wait for a round: what bindings need of the library. */
#include "tests/support/game.h"

#define COLUMN(array) ((copse_column){array, sizeof(array)[0]})
#define ONE(value) ((copse_column){&(value), 0})

enum { GUARDS = 3 };

static copse_world *three_guards(copse_transport transport, copse_actor *actors)
{
    copse_world *world = game_start(NULL, (copse_world_def){.transport = transport}).world;
    for (uint64_t i = 0; i < GUARDS; i++)
        actors[i] = spawn(world, i + 1, "guard", NULL);
    return world;
}

static void columns_write_and_read_each_type(void)
{
    copse_actor actors[GUARDS], enemies[GUARDS];
    copse_world *world = three_guards(COPSE_TRANSPORT_BEST, actors);
    const struct {
        uint8_t alert;
        int32_t health;
        copse_vec3 post;
        copse_actor enemy;
    } rows[GUARDS] = {{2, 10, {1, 2, 3}, actors[2]}, {0, 20, {4, 5, 6}, {0}}, {1, 30, {7, 8, 9}, actors[0]}};
    const int64_t stride = sizeof rows[0];
    const float speed = 4.5F;
    const copse_column all = COLUMN(actors);
    copse_name alert = name(world, "Alert"), health = name(world, "Health"), enemy = name(world, "Enemy");
    MUST(world, copse_set_keys(world, all, GUARDS, alert, COPSE_KEY_BOOL, (copse_column){&rows->alert, stride}));
    MUST(world, copse_set_keys(world, all, GUARDS, health, COPSE_KEY_INT, (copse_column){&rows[2].health, -stride}));
    MUST(world, copse_set_keys(world, all, GUARDS, enemy, COPSE_KEY_ACTOR, (copse_column){&rows->enemy, stride}));
    MUST(world, copse_set_keys(world, all, GUARDS, name(world, "Speed"), COPSE_KEY_FLOAT, ONE(speed)));
    MUST(world,
         copse_set_keys(world, all, 2, name(world, "Post"), COPSE_KEY_VECTOR, (copse_column){&rows->post, stride}));
    CHECK_TEXT(tick(world), "1 start Chase; 2 start Idle; 3 start Chase");

    bool alerts[GUARDS], is_set[GUARDS];
    int32_t healths[GUARDS];
    float speeds[GUARDS];
    copse_vec3 posts[GUARDS];
    MUST(world, copse_get_keys(world, all, GUARDS, alert, COPSE_KEY_BOOL, alerts, NULL));
    CHECK(alerts[0] && !alerts[1] && alerts[2]);
    MUST(world, copse_get_keys(world, all, GUARDS, health, COPSE_KEY_INT, healths, NULL));
    CHECK(healths[0] == 30 && healths[1] == 20 && healths[2] == 10);
    MUST(world, copse_get_keys(world, all, GUARDS, name(world, "Speed"), COPSE_KEY_FLOAT, speeds, NULL));
    CHECK(speeds[0] == speed && speeds[2] == speed);
    MUST(world, copse_get_keys(world, all, GUARDS, enemy, COPSE_KEY_ACTOR, enemies, is_set));
    CHECK(copse_same_actor(enemies[0], actors[2]) && !enemies[1].generation && is_set[0] && !is_set[1]);
    MUST(world, copse_get_keys(world, all, GUARDS, name(world, "Post"), COPSE_KEY_VECTOR, posts, is_set));
    CHECK(posts[1].y == 5 && is_set[1] && posts[2].x == 0 && !is_set[2]);
}

static void a_refused_item_does_not_stop_the_others(void)
{
    copse_actor actors[GUARDS];
    copse_world *world = three_guards(COPSE_TRANSPORT_BEST, actors);
    copse_client *client = copse_world_client(world);
    copse_name health = name(world, "Health");
    int32_t values[GUARDS] = {7, 8, 9};
    MUST(world, copse_remove_actor(world, actors[1], false));
    CHECK_FAILS(client, copse_set_keys(world, COLUMN(actors), GUARDS, health, COPSE_KEY_INT, COLUMN(values)),
                COPSE_ERR_STALE, "item 1: the actor of slot 1");
    CHECK_FAILS(client, copse_get_keys(world, COLUMN(actors), GUARDS, health, COPSE_KEY_INT, values, NULL),
                COPSE_ERR_STALE, "item 1: the actor of slot 1");
    CHECK(values[0] == 7 && values[1] == 0 && values[2] == 9);
    CHECK_FAILS(client, copse_get_keys(world, COLUMN(actors), GUARDS, health, COPSE_KEY_FLOAT, values, NULL),
                COPSE_ERR_INVALID, "item 0 (and 2 more): key \"Health\" has type int, not float");
    CHECK_FAILS(client, copse_set_keys(world, COLUMN(actors), 1, health, COPSE_KEY_STRING, COLUMN(values)),
                COPSE_ERR_INVALID, "no text");
    CHECK_FAILS(client, copse_set_keys(world, COLUMN(actors), 1, health, COPSE_KEY_INT, (copse_column){0}),
                COPSE_ERR_INVALID, "NULL");
    CHECK_INT(copse_set_keys(world, (copse_column){0}, 0, health, COPSE_KEY_INT, (copse_column){0}), COPSE_OK);
}

static void columns_finish_runs_and_move_actors(void)
{
    copse_actor actors[GUARDS];
    copse_world *world = three_guards(COPSE_TRANSPORT_BEST, actors);
    tick(world);
    const copse_event *started = copse_events(world).items;
    MUST(world, copse_finish_runs(world, (copse_column){&started->actor, sizeof *started}, 2,
                                  (copse_column){&started->run, sizeof *started}, COPSE_FAILURE));
    const copse_vec3 vectors[GUARDS] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 9}};
    MUST(world, copse_set_actor_positions(world, COLUMN(actors), GUARDS, COLUMN(vectors)));
    MUST(world, copse_set_actor_forwards(world, COLUMN(actors), GUARDS, ONE(vectors[1])));
    const char *seen = tick(world);
    CHECK_CONTAINS(seen, "2 finish Idle failure");
    CHECK(!strstr(seen, "3 finish"));
    copse_actor_info last = copse_default_actor_info();
    MUST(world, copse_refresh(world));
    MUST(world, copse_get_actor_info(world, actors[2], &last));
    CHECK(last.position.z == 9 && last.forward.y == 1);
}

static void a_wait_gives_each_round_that_was_not_published(void)
{
    copse_world *world = game_start(NULL, (copse_world_def){0}).world;
    const copse_actor sentries[] = {spawn(world, 1, "sentry", NULL), spawn(world, 2, "sentry", NULL)};
    const bool awake[] = {false, true};
    MUST(world, copse_publish_answers(world, COLUMN(sentries), 2, name(world, "Awake"), COLUMN(awake)));
    copse_question_list asked;
    bool finished;
    MUST(world, copse_tick_begin(world, TICK));
    MUST(world, copse_tick_wait(world, &asked, &finished));
    REQUIRE(!finished && asked.count == 1);
    CHECK(asked.items->user == 2 && asked.items->condition == name(world, "Armed"));
    MUST(world, copse_tick_answer(world, &awake[1], 1));
    MUST(world, copse_tick_wait(world, &asked, &finished));
    CHECK(finished && !asked.count);
    CHECK_CONTAINS(events(world), "2 start Shoot");
}

OVER_BOTH(held_events_outlast_ticks_and_the_world)
{
    copse_actor actors[GUARDS];
    copse_world *world = three_guards(transport, actors);
    copse_event_list during, first, again, second;
    copse_hold *holds[4];
    MUST(world, copse_tick_begin(world, TICK));
    MUST(world, copse_hold_events(world, &during, &holds[0]));
    MUST(world, copse_tick_end(world));
    MUST(world, copse_hold_events(world, &first, &holds[1]));
    MUST(world, copse_hold_events(world, &again, &holds[2]));
    REQUIRE(during.count == 0 && first.count == GUARDS && again.items == first.items);
    copse_name idle = name(world, "Idle"), chase = name(world, "Chase");
    MUST(world, copse_set_actor(world, actors[2], name(world, "Enemy"), actors[0]));
    CHECK_TEXT(tick(world), "3 abort Idle; 3 finish Idle aborted; 3 start Chase");
    MUST(world, copse_hold_events(world, &second, &holds[3]));
    CHECK_INT(copse_detach(world), COPSE_OK);
    for (size_t i = 0; i < GUARDS; i++)
        CHECK(first.items[i].user == i + 1 && first.items[i].kind == COPSE_EVENT_START && first.items[i].name == idle);
    CHECK(second.count == 3 && second.items[2].name == chase);
    for (size_t i = 0; i < 4; i++)
        copse_release_events(holds[i]);
    copse_release_events(NULL);
}

TEST_MAIN(TEST(columns_write_and_read_each_type), TEST(a_refused_item_does_not_stop_the_others),
          TEST(columns_finish_runs_and_move_actors), TEST(a_wait_gives_each_round_that_was_not_published),
          TEST(held_events_outlast_ticks_and_the_world))
