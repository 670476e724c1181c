#include "tests/support/game.h"

#include "tests/support/allocation.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static const char SMALL_BUFFERS[] = "limits: {shared_mib: 1, request_mib: 1}";

OVER_BOTH(an_action_starts_finishes_and_is_aborted)
{
    copse_world *world = game_start(NULL, (copse_world_def){.transport = transport}).world;
    copse_actor guard = spawn(world, 1, "guard", NULL), wolf = spawn(world, 2, NULL, NULL);
    CHECK_TEXT(tick(world), "1 start Idle");
    uint64_t run = run_of(world, guard);
    CHECK_TEXT(tick(world), "");
    MUST(world, copse_finish(world, guard, run, COPSE_SUCCESS));
    CHECK_TEXT(tick(world), "1 finish Idle success; 1 done selector success");
    MUST(world, copse_finish(world, guard, run, COPSE_FAILURE));
    CHECK_TEXT(tick(world), "1 start Idle");
    MUST(world, copse_set_actor(world, guard, name(world, "Enemy"), wolf));
    CHECK_TEXT(tick(world), "1 abort Idle; 1 finish Idle aborted; 1 start Chase");
    CHECK_TEXT(copse_node_name(world, copse_events(world).items[0].cause), "Sees");
    CHECK_INT(info(world).tick, 5);
    CHECK(info(world).time == 0.5 && info(world).actors == 2 && info(world).agents == 1);
}

static void params_are_read_by_type_and_path(void)
{
    copse_world *world = game_start(NULL, (copse_world_def){0}).world;
    copse_actor guard = spawn(world, 1, "guard", NULL);
    MUST(world, copse_set_actor(world, guard, name(world, "Enemy"), guard));
    CHECK_TEXT(tick(world), "1 start Chase");
    copse_node node = copse_events(world).items[0].node;
    CHECK_TEXT(copse_node_type(world, node), "action");
    CHECK(copse_param_number(world, node, "speed", 0) == 2.5 && copse_param_bool(world, node, "loud", false));
    CHECK_INT(copse_param_int(world, node, "laps", 0), 3);
    CHECK_INT(copse_param_int(world, node, "speed", -1), -1);
    CHECK_TEXT(copse_param_text(world, node, "gear.hands.1", ""), "shield");
    CHECK_TEXT(copse_param_text(world, node, "gear.hands.2", "none"), "none");
    CHECK(copse_param_vector(world, node, "to", (copse_vec3){0}).z == 3);
    CHECK_INT(copse_param_key(world, node, "who"), name(world, "Enemy"));
    CHECK_TEXT(copse_params_json(world, 9999), "{}");
}

typedef struct referee {
    int rounds;
    size_t questions;
} referee;

/* Everyone is awake, and armed while there is ammunition. It takes that away, which only the next tick may see. */
static void answer_by_ammo(void *context, copse_world *world, const copse_question *questions, size_t count,
                           bool *answers)
{
    referee *tally = context;
    copse_name ammo = copse_name_of(world, "Ammo"), awake = copse_name_of(world, "Awake");
    tally->rounds++;
    tally->questions += count;
    for (size_t i = 0; i < count; i++) {
        copse_value value;
        copse_set_int(world, questions[i].actor, ammo, 0);
        copse_get_key(world, questions[i].actor, ammo, &value);
        answers[i] = questions[i].condition == awake || value.integer > 0;
    }
}

OVER_BOTH(checks_come_in_rounds_and_see_the_keys_of_their_tick)
{
    referee tally = {0};
    copse_world *world =
        game_start(NULL, (copse_world_def){.transport = transport, .check = answer_by_ammo, .check_context = &tally})
            .world;
    copse_actor armed = spawn(world, 1, "sentry", NULL), told = spawn(world, 3, "sentry", NULL);
    spawn(world, 2, "sentry", NULL);
    MUST(world, copse_set_int(world, armed, name(world, "Ammo"), 5));
    MUST(world, copse_publish(world, told, name(world, "Awake"), false));
    CHECK_TEXT(tick(world), "1 start Shoot; 3 start Rest; 2 start Rest");
    CHECK(tally.rounds == 2 && tally.questions == 4);
    CHECK_INT(key(world, armed, "Ammo").integer, 0);
}

static void a_question_without_a_callback_is_false_and_an_error(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    spawn(playing.world, 1, "sentry", NULL);
    CHECK_FAILS(playing.client, copse_tick(playing.world, TICK), COPSE_ERR_INVALID, "\"Awake\"");
    CHECK_TEXT(events(playing.world), "1 start Rest");
    CHECK_TEXT(tick(playing.world), "");
}

OVER_BOTH(a_tick_can_be_polled_while_the_game_works)
{
    game playing = game_start(NULL, (copse_world_def){.transport = transport});
    copse_world *world = playing.world;
    copse_actor sentry = spawn(world, 1, "sentry", NULL);
    MUST(world, copse_tick_begin(world, TICK));
    CHECK_FAILS(playing.client, copse_tick_begin(world, TICK), COPSE_ERR_INVALID, "under way");
    CHECK_FAILS(playing.client, copse_sync(world, true), COPSE_ERR_INVALID, "under way");
    MUST(world, copse_set_int(world, sentry, name(world, "Ammo"), 7));
    CHECK_INT(key(world, sentry, "Ammo").integer, 7);
    copse_actor late = spawn(world, 2, "guard", NULL);
    MUST(world, copse_set_text(world, late, name(world, "Note"), "late"));
    CHECK_TEXT(key(world, late, "Note").text, "late");
    int rounds = 0;
    for (bool finished = false; !finished;) {
        copse_question_list asked;
        MUST(world, copse_tick_poll(world, &asked, &finished));
        if (asked.count) {
            rounds++;
            CHECK_INT(key(world, sentry, "Ammo").integer, 0);
            CHECK_FAILS(playing.client, copse_tick_answer(world, (bool[2]){0}, 2), COPSE_ERR_INVALID, "2 answers");
            MUST(world, copse_tick_answer(world, (bool[]){true}, 1));
        } else if (!finished) {
            REQUIRE(poll(&(struct pollfd){.fd = copse_tick_descriptor(world), .events = POLLIN}, 1, 10000) == 1);
        }
    }
    CHECK_INT(rounds, 2);
    CHECK_TEXT(events(world), "1 start Shoot");
    CHECK_INT(key(world, sentry, "Ammo").integer, 7);
    CHECK_TEXT(tick(world), "2 start Idle");
    CHECK_TEXT(key(world, late, "Note").text, "late");
}

OVER_BOTH(a_tick_that_times_out_can_be_collected)
{
    game playing = game_start(NULL, (copse_world_def){.transport = transport});
    spawn(playing.world, 1, "guard", NULL);
    daemon_freeze(playing.daemon);
    copse_set_timeout(playing.client, 20);
    CHECK_FAILS(playing.client, copse_tick(playing.world, TICK), COPSE_ERR_TIMEOUT, "copse_tick_end");
    kill(playing.daemon->pid, SIGCONT);
    copse_set_timeout(playing.client, 0);
    MUST(playing.world, copse_tick_end(playing.world));
    CHECK_TEXT(events(playing.world), "1 start Idle");
}

static void answer_by_parity(void *context, copse_world *world, const copse_question *questions, size_t count,
                             bool *answers)
{
    (void)world;
    ++*(int *)context;
    for (size_t i = 0; i < count; i++)
        answers[i] = questions[i].user % 2;
}

static size_t count_in_order(copse_world *world, size_t expected)
{
    copse_event_list list = copse_events(world);
    copse_name wanted[] = {name(world, "Rest"), name(world, "Shoot")};
    size_t good = 0;
    CHECK_INT(list.count, expected);
    while (good < list.count && list.items[good].user == good && list.items[good].name == wanted[good % 2])
        good++;
    return good;
}

OVER_BOTH(a_flood_arrives_whole_in_pages)
{
    enum { CROWD = 12000, BATCH = 4000 };
    int rounds = 0;
    copse_world_def def = {.transport = transport, .check = answer_by_parity, .check_context = &rounds};
    game playing = game_start(SMALL_BUFFERS, def);
    copse_world *world = playing.world;
    for (uint64_t id = 0; id < CROWD; id++) {
        copse_pause_agent(world, spawn(world, id, "sentry", NULL), true);
        if (id % BATCH == BATCH - 1)
            CHECK_TEXT(tick(world), "");
    }
    for (uint32_t slot = 0; slot < CROWD; slot++)
        copse_pause_agent(world, copse_actor_in_slot(world, slot), false);
    MUST(world, copse_tick(world, TICK));
    CHECK_INT(rounds, 2);
    CHECK_INT(count_in_order(world, CROWD), CROWD);
    MUST(world, copse_detach(world));
    world = attach(playing.client, def);
    CHECK_INT(info(world).agents, CROWD);
    CHECK_INT(count_in_order(world, CROWD), CROWD);
}

OVER_BOTH(inputs_over_the_limit_are_refused_and_the_rest_count)
{
    game playing = game_start(SMALL_BUFFERS, (copse_world_def){.transport = transport});
    copse_actor guard = spawn(playing.world, 1, "guard", NULL);
    copse_name health = name(playing.world, "Health");
    int32_t written = 0;
    while (written < 100000 && copse_set_int(playing.world, guard, health, written + 1) == COPSE_OK)
        written++;
    CHECK_FAILS(playing.client, copse_error_status(playing.client), COPSE_ERR_LIMIT, "inputs of one tick");
    CHECK_TEXT(tick(playing.world), "1 start Idle");
    CHECK_INT(key(playing.world, guard, "Health").integer, written);
}

/* The pages of the shared segments that this process has touched, in KiB. */
static long shared_kib(void)
{
    const char *line = strstr(shell("cat /proc/%d/status", getpid()).out, "RssShmem:");
    REQUIRE(line);
    return strtol(line + strlen("RssShmem:"), NULL, 10);
}

static void segments_grow_and_give_their_memory_back(void)
{
    copse_world *world = game_start(NULL, (copse_world_def){0}).world;
    copse_actor guard = spawn(world, 1, "guard", NULL);
    copse_name health = name(world, "Health");
    for (int32_t i = 0; i <= 200000; i++)
        copse_set_int(world, guard, health, i);
    CHECK_TEXT(tick(world), "1 start Idle");
    CHECK(shared_kib() > 5000);
    for (int i = 0; i < 60; i++)
        MUST(world, copse_tick(world, TICK));
    CHECK(shared_kib() < 2000);
    copse_world *onlooker = attach(copse_world_client(world), (copse_world_def){.role = COPSE_READER});
    CHECK_INT(key(onlooker, guard, "Health").integer, 200000);
}

static void a_steady_tick_allocates_nothing_in_the_game(void)
{
    copse_world *world = game_start(NULL, (copse_world_def){0}).world;
    copse_actor guard = spawn(world, 1, "guard", NULL);
    copse_name enemy = name(world, "Enemy");
    tick(world);
    uint64_t before = allocation_count();
    for (int i = 0; i < 100; i++) {
        copse_set_actor(world, guard, enemy, i % 2 ? guard : (copse_actor){0});
        copse_set_positions(world, 0, 1, (float[]){1, 2, 3}, 12);
        MUST(world, copse_tick(world, TICK));
    }
    CHECK_INT(allocation_count(), before);
}

static void positions_come_from_strided_arrays_and_bad_ones_are_reported(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_world *world = playing.world;
    copse_actor first = spawn(world, 1, NULL, NULL), second = spawn(world, 2, NULL, NULL);
    const float bodies[] = {1, 2, 3, -1, NAN, 5, 6, -1};
    CHECK_FAILS(playing.client, copse_set_positions(world, 1, 2, bodies, 16), COPSE_ERR_INVALID, "beyond");
    CHECK_FAILS(playing.client, copse_set_positions(world, 0, 2, bodies, 4), COPSE_ERR_INVALID, "stride");
    CHECK_FAILS(playing.client, copse_set_position(world, first, (copse_vec3){INFINITY, 0, 0}), COPSE_ERR_INVALID,
                "finite");
    CHECK_FAILS(playing.client, copse_tick(world, NAN), COPSE_ERR_INVALID, "dt");
    CHECK_FAILS(playing.client, copse_tick(world, 1e300), COPSE_ERR_INVALID, "dt");
    MUST(world, copse_set_positions(world, 0, 2, bodies, 16));
    MUST(world, copse_set_forward(world, second, (copse_vec3){0, 1, 0}));
    MUST(world, copse_tick(world, TICK));
    const char *cause;
    CHECK_INT(copse_refused_inputs(world, &cause), 1);
    CHECK_CONTAINS(cause, "finite");
    MUST(world, copse_refresh(world));
    copse_actor_info moved = {.size = sizeof moved}, stayed = {.size = sizeof stayed};
    MUST(world, copse_get_actor_info(world, first, &moved));
    MUST(world, copse_get_actor_info(world, second, &stayed));
    CHECK(moved.position.z == 3 && moved.forward.x == 1 && stayed.position.y == 0 && stayed.forward.y == 1);
    CHECK_TEXT(tick(world), "");
}

static copse_actor_info place_of(copse_world *world, copse_actor actor)
{
    copse_actor_info found = copse_default_actor_info();
    MUST(world, copse_get_actor_info(world, actor, &found));
    return found;
}

/* Workers share so many positions, and apply the next records meanwhile. */
static void inputs_after_many_positions_keep_their_order(void)
{
    enum { COUNT = 40000 };
    static copse_vec3 positions[COUNT];
    game playing = game_start("workers: 3\n", (copse_world_def){0});
    copse_world *world = playing.world;
    copse_actor guard = spawn(world, 1, "guard", NULL), last = guard;
    for (uint32_t i = 1; i < COUNT; i++) {
        last = spawn(world, i + 1, NULL, NULL);
        positions[i].x = (float)i;
    }
    tick(world);
    positions[7].y = positions[30000].y = NAN;
    MUST(world, copse_set_positions(world, 0, COUNT, &positions->x, sizeof *positions));
    MUST(world, copse_set_actor(world, guard, name(world, "Enemy"), last));
    MUST(world, copse_set_forward(world, last, (copse_vec3){0, 1, 0}));
    MUST(world, copse_set_position(world, last, (copse_vec3){-1, 0, 0}));
    MUST(world, copse_tick(world, TICK));
    const char *cause;
    CHECK_INT(copse_refused_inputs(world, &cause), 1);
    CHECK_CONTAINS(cause, "2 of the positions");
    CHECK_CONTAINS(events(world), "1 start Chase");
    MUST(world, copse_refresh(world));
    CHECK(place_of(world, last).position.x == -1 && place_of(world, last).forward.y == 1);
    uint32_t moved = 0;
    for (uint32_t slot = 1; slot < COUNT; slot++)
        moved += place_of(world, (copse_actor){slot, 1}).position.x == (float)slot;
    CHECK_INT(moved, COUNT - 4);
}

static void a_decorator_is_evaluated_without_side_effects(void)
{
    int rounds = 0;
    game playing = game_start(NULL, (copse_world_def){.check = answer_by_parity, .check_context = &rounds});
    copse_world *world = playing.world;
    copse_actor guards[] = {spawn(world, 1, "guard", NULL), spawn(world, 2, "guard", NULL)};
    copse_actor sentries[] = {spawn(world, 3, "sentry", NULL), spawn(world, 4, "sentry", NULL)};
    MUST(world, copse_set_actor(world, guards[1], name(world, "Enemy"), guards[0]));
    tick(world);
    bool verdicts[2];
    MUST(world, copse_evaluate(world, "Sees", guards, 2, verdicts));
    CHECK(!verdicts[0] && verdicts[1]);
    MUST(world, copse_evaluate(world, "Armed", sentries, 2, verdicts));
    CHECK(verdicts[0] && !verdicts[1]);
    CHECK_FAILS(playing.client, copse_evaluate(world, "Hears", guards, 2, verdicts), COPSE_ERR_NOT_FOUND, "Hears");
    CHECK_TEXT(tick(world), "");
}

TEST_MAIN(TEST(an_action_starts_finishes_and_is_aborted), TEST(params_are_read_by_type_and_path),
          TEST(checks_come_in_rounds_and_see_the_keys_of_their_tick),
          TEST(a_question_without_a_callback_is_false_and_an_error), TEST(a_tick_can_be_polled_while_the_game_works),
          TEST(a_tick_that_times_out_can_be_collected), TEST(a_flood_arrives_whole_in_pages),
          TEST(inputs_over_the_limit_are_refused_and_the_rest_count), TEST(segments_grow_and_give_their_memory_back),
          TEST(a_steady_tick_allocates_nothing_in_the_game),
          TEST(positions_come_from_strided_arrays_and_bad_ones_are_reported),
          TEST(inputs_after_many_positions_keep_their_order), TEST(a_decorator_is_evaluated_without_side_effects))
