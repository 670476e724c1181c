/* Numbers and handles that a game should never send: each gets an error or a defined result, in its own world alone. */
#include "core/base/hash.h"
#include "tests/support/game.h"
#include "tests/support/sample_world.h"

#include <float.h>
#include <math.h>
#include <signal.h>

enum { CAST = 4 };

typedef struct scene {
    game playing;
    copse_world *neighbour;
    copse_actor cast[CAST];
} scene;

static void answer_no(void *context, copse_world *world, const copse_question *questions, size_t count, bool *answers)
{
    (void)context, (void)world, (void)questions;
    memset(answers, false, count);
}

static const copse_world_def YARD = {.name = "yard",
                                     .up = COPSE_UP_Y,
                                     .unit = COPSE_UNIT_M,
                                     .navs = {(const char *const[]){"yard"}, 1},
                                     .check = answer_no};

/* Its agents use cones, paths, timers and cooldowns. */
static scene open_scene(void)
{
    scene stage = {.playing = game_start(NULL, (copse_world_def){0})};
    copse_client *client = stage.playing.client;
    stage.neighbour = stage.playing.world;
    spawn(stage.neighbour, 1, "guard", NULL);
    REQUIRE(copse_push_tree_texts(client, sample_trees, SAMPLE_TREES) == COPSE_OK);
    REQUIRE(copse_request(client, "nav.push", "{\"name\": \"yard\"}",
                          &(copse_bytes){sample_mesh().bytes, sample_mesh().size}, NULL) == COPSE_OK);
    copse_world *world = stage.playing.world = attach(client, YARD);
    for (uint32_t i = 0; i < CAST; i++) {
        stage.cast[i] = spawn(world, i, i % 2 ? "walk" : "busy", NULL);
        MUST(world, copse_set_position(world, stage.cast[i], (copse_vec3){1 + (float)i, 0, 4}));
        MUST(world, copse_set_vector(world, stage.cast[i], name(world, "Home"), (copse_vec3){12, 0, 4}));
        MUST(world, copse_set_actor(world, stage.cast[i], name(world, "Enemy"), stage.cast[0]));
    }
    tick(world);
    return stage;
}

/* The neighbour is as it was left, and the world can be explained, saved and loaded. */
static void check_unhurt(scene *stage)
{
    CHECK_TEXT(tick(stage->neighbour), "1 start Idle");
    ask(stage->playing.client, "agent.map", "{\"world\": \"yard\"}");
    for (uint32_t id = 0; id < CAST; id++) {
        ask(stage->playing.client, "agent.why", formatted("{\"world\": \"yard\", \"actor\": %u}", id));
        ask(stage->playing.client, "agent.show", formatted("{\"world\": \"yard\", \"actor\": %u}", id));
    }
    MUST(stage->playing.world, copse_sync(stage->playing.world, true));
    game_restart(&stage->playing, SIGKILL, YARD);
    CHECK_INT(info(stage->playing.world).agents, CAST);
    tick(stage->playing.world);
}

static void numbers_that_are_not_finite_are_refused(void)
{
    scene stage = open_scene();
    copse_world *world = stage.playing.world;
    copse_actor actor = stage.cast[1];
    const float bad[] = {NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        copse_vec3 point = {1, 2, 3};
        *(i == 0 ? &point.x : i == 1 ? &point.y : &point.z) = bad[i];
        const copse_actor_def bodies[] = {{.size = sizeof *bodies, .id = 9, .position = point},
                                          {.size = sizeof *bodies, .id = 9, .forward = point},
                                          {.size = sizeof *bodies, .id = 9, .radius = bad[i]}};
        for (size_t body = 0; body < COUNT_OF(bodies); body++)
            CHECK_INT(copse_add_actor(world, &bodies[body], NULL), COPSE_ERR_INVALID);
        CHECK_INT(copse_set_position(world, actor, point), COPSE_ERR_INVALID);
        CHECK_INT(copse_set_forward(world, actor, point), COPSE_ERR_INVALID);
        CHECK_INT(copse_set_size(world, actor, 1, bad[i]), COPSE_ERR_INVALID);
        CHECK_INT(copse_set_vector(world, actor, name(world, "Home"), point), COPSE_ERR_INVALID);
        CHECK_INT(copse_set_float(world, actor, name(world, "Pace"), bad[i]), COPSE_ERR_INVALID);
        CHECK_INT(copse_set_cooldown(world, actor, name(world, "Attack"), bad[i], false), COPSE_ERR_INVALID);
        CHECK_INT(copse_tick(world, bad[i]), COPSE_ERR_INVALID);

        /* In bulk the daemon finds them, and the actor stays where it was. */
        MUST(world, copse_set_positions(world, actor.slot, 1, &point.x, sizeof point));
        MUST(world, copse_set_forwards(world, actor.slot, 1, &point.x, sizeof point));
        MUST(world, copse_tick(world, TICK));
        const char *cause;
        CHECK_INT(copse_refused_inputs(world, &cause), 2);
        CHECK_CONTAINS(cause, "finite");
    }
    copse_actor_info found = {.size = sizeof found};
    MUST(world, copse_refresh(world));
    MUST(world, copse_get_actor_info(world, actor, &found));
    CHECK(found.position.x == 2 && found.position.y == 0 && found.position.z == 4 && found.forward.x == 1);
    check_unhurt(&stage);
}

static float extreme(uint64_t *random)
{
    static const float values[] = {FLT_MAX, -FLT_MAX, 1e19F, -1e19F, FLT_TRUE_MIN, -0.0F, 0, 4};
    return values[random_next(random) % COUNT_OF(values)];
}

static copse_vec3 extreme_point(uint64_t *random)
{
    copse_vec3 point;
    point.x = extreme(random);
    point.y = extreme(random);
    point.z = extreme(random);
    return point;
}

static void the_largest_and_smallest_numbers_are_taken(void)
{
    scene stage = open_scene();
    copse_world *world = stage.playing.world;
    uint64_t random = 1;
    for (int round = 0; round < 200; round++) {
        copse_actor actor = stage.cast[round % CAST];
        MUST(world, copse_set_position(world, actor, extreme_point(&random)));
        MUST(world, copse_set_forward(world, actor, extreme_point(&random)));
        MUST(world, copse_set_vector(world, actor, name(world, "Home"), extreme_point(&random)));
        float size = fabsf(extreme(&random));
        MUST(world, copse_set_size(world, actor, size, size));
        MUST(world, copse_set_float(world, stage.cast[1], name(world, "Pace"), extreme(&random)));
        tick(world);
        ask(stage.playing.client, "agent.why", formatted("{\"world\": \"yard\", \"actor\": %d}", round % CAST));
    }
    check_unhurt(&stage);
}

static void the_longest_ticks_run_until_the_clock_is_at_its_limit(void)
{
    scene stage = open_scene();
    copse_world *world = stage.playing.world;
    CHECK_FAILS(stage.playing.client, copse_tick(world, 1.1e9), COPSE_ERR_INVALID, "dt");
    CHECK_FAILS(stage.playing.client, copse_tick(world, -1e-3), COPSE_ERR_INVALID, "dt");
    int ticks = 0;
    for (; ticks < 2000 && copse_tick(world, 1e9) == COPSE_OK; ticks++) {
        CHECK(copse_events(world).count < 100); /* What repeats does not catch up. */
        MUST(world, copse_set_cooldown(world, stage.cast[0], name(world, "Doom"), 1e9, true));
        MUST(world, copse_set_cooldown(world, stage.cast[0], name(world, "Doom"), 1e9, true));
    }
    CHECK_INT(ticks, 1152);
    CHECK_CONTAINS(copse_error_text(stage.playing.client), "clock would pass its limit");
    check_unhurt(&stage);
}

static void check_handle_is_refused(copse_world *world, copse_actor actor, copse_status expected)
{
    copse_name busy = name(world, "busy"), health = name(world, "Health");
    copse_actor_info found = {.size = sizeof found};
    copse_agent_def mind = {.size = sizeof mind, .tree = busy};
    const copse_status statuses[] = {copse_remove_actor(world, actor, true),
                                     copse_get_actor_info(world, actor, &found),
                                     copse_set_position(world, actor, (copse_vec3){0}),
                                     copse_set_forward(world, actor, (copse_vec3){0}),
                                     copse_set_size(world, actor, 1, 1),
                                     copse_set_tags(world, actor, &busy, 1),
                                     copse_set_actor_class(world, actor, busy),
                                     copse_add_agent(world, actor, &mind),
                                     copse_remove_agent(world, actor),
                                     copse_restart_agent(world, actor, 0),
                                     copse_pause_agent(world, actor, true),
                                     copse_set_user(world, actor, 1),
                                     copse_export_agent(world, actor, &(copse_bytes){0}),
                                     copse_finish(world, actor, 1, COPSE_SUCCESS),
                                     copse_stop_agent(world, actor),
                                     copse_set_cooldown(world, actor, busy, 1, false),
                                     copse_get_cooldown(world, actor, busy, &(double){0}),
                                     copse_set_subtree(world, actor, name(world, "Job"), 0),
                                     copse_publish(world, actor, name(world, "Hears"), true),
                                     copse_unpublish(world, actor, name(world, "Hears")),
                                     copse_set_int(world, actor, health, 1),
                                     copse_clear_key(world, actor, health),
                                     copse_get_key(world, actor, health, &(copse_value){0})};
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        CHECK_TEXT(formatted("call %zu: %s", i, copse_status_name(statuses[i])),
                   formatted("call %zu: %s", i, copse_status_name(expected)));
}

static void a_stale_handle_never_reaches_the_slots_next_actor(void)
{
    scene stage = open_scene();
    copse_world *world = stage.playing.world;
    copse_actor gone = stage.cast[3];
    copse_world *writer = attach(stage.playing.client, (copse_world_def){.name = "yard", .role = COPSE_WRITER});
    MUST(world, copse_remove_actor(world, gone, false));
    check_handle_is_refused(world, gone, COPSE_ERR_STALE);
    tick(world);
    copse_actor heir = spawn(world, 3, "busy", NULL);
    REQUIRE(heir.slot == gone.slot);
    tick(world);
    check_handle_is_refused(world, gone, COPSE_ERR_STALE);
    check_handle_is_refused(world, (copse_actor){UINT32_MAX, 1}, COPSE_ERR_NOT_FOUND);
    CHECK_INT(copse_evaluate(world, "Way", &gone, 1, &(bool){false}), COPSE_ERR_STALE);

    /* A key may be given it, and then holds nobody. */
    MUST(world, copse_set_actor(world, stage.cast[1], name(world, "Enemy"), gone));
    tick(world);
    CHECK(!copse_same_actor(key(world, stage.cast[1], "Enemy").actor, heir));

    /* A writer that has not heard of the removal. */
    MUST(writer, copse_set_int(writer, gone, name(writer, "Health"), 7));
    MUST(writer, copse_submit(writer));
    tick(world);
    MUST(writer, copse_refresh(writer));
    CHECK_INT(copse_refused_inputs(writer, NULL), 1);
    CHECK_INT(key(world, heir, "Health").integer, 50);
    check_unhurt(&stage);
}

TEST_MAIN(TEST(numbers_that_are_not_finite_are_refused), TEST(the_largest_and_smallest_numbers_are_taken),
          TEST(the_longest_ticks_run_until_the_clock_is_at_its_limit),
          TEST(a_stale_handle_never_reaches_the_slots_next_actor))
