/* copse agent pause, resume and restart. */
#include "tests/support/looking.h"

#include <signal.h>

static void a_paused_agent_decides_nothing_until_it_resumes(void)
{
    scene stage = scene_start("guard");
    tick(stage.world);
    CHECK_TEXT(output_of(&stage, "agent pause w bob"), "bob pauses in the next tick\n");
    CHECK_TEXT(tick(stage.world), "");
    MUST(stage.world, copse_set_actor(stage.world, stage.bob, name(stage.world, "Enemy"), stage.eve));
    CHECK_TEXT(tick(stage.world), "");
    CHECK_CONTAINS(output_of(&stage, "agent list w"), "paused");
    CHECK_TEXT(output_of(&stage, "agent resume w 1"), "bob resumes in the next tick\n");
    CHECK_CONTAINS(tick(stage.world), "1 start Chase");
}

static void a_restart_ends_the_run_and_keeps_the_keys(void)
{
    scene stage = scene_start("guard");
    MUST(stage.world, copse_set_int(stage.world, stage.bob, name(stage.world, "Health"), 7));
    tick(stage.world);
    output_of(&stage, "agent restart w bob");
    CHECK_TEXT(tick(stage.world), "1 abort Idle; 1 finish Idle aborted; 1 done selector aborted; 1 start Idle");
    CHECK_INT(key(stage.world, stage.bob, "Health").integer, 7);
    MUST(stage.world, copse_stop_agent(stage.world, stage.bob));
    tick(stage.world);
    output_of(&stage, "agent restart w bob");
    CHECK_TEXT(tick(stage.world), "1 start Idle");
}

static void the_driver_follows_a_restart_into_another_tree(void)
{
    scene stage = scene_start("guard");
    must_push(stage.client, "{tree: cook, blackboard: {Pots: {type: int, default: 3}, Health: int},"
                            " root: {type: selector, children: [{type: action, action: Stir}]}}");
    tick(stage.world);
    check_refusal(&stage, "agent restart w bob --tree cok", 1, "did you mean \"cook\"?");
    check_refusal(&stage, "agent pause w eve", 1, "has no agent");
    output_of(&stage, "agent restart w bob --tree cook");
    MUST(stage.world, copse_set_int(stage.world, stage.bob, name(stage.world, "Health"), 7));
    CHECK_CONTAINS(tick(stage.world), "1 start Stir");
    CHECK_INT(key(stage.world, stage.bob, "Pots").integer, 3);
    CHECK_INT(key(stage.world, stage.bob, "Health").integer, 7);
    check_refusal(&stage, "tree remove cook", 1, "in use in world \"w\"");
}

static void a_restart_needs_only_what_the_driver_has_declared(void)
{
    game playing =
        game_start(NULL, (copse_world_def){.declares = true, .actions = {(const char *[]){"Chase", "Idle"}, 2}});
    spawn(playing.world, 1, "guard", NULL);
    tick(playing.world);
    CHECK_CONTAINS(daemon_cli(playing.daemon, "agent restart w 1 --tree sentry").err, "condition \"Awake\"");
    CHECK_TEXT(daemon_cli(playing.daemon, "agent restart w 1").out, "actor 1 restarts in the next tick\n");
}

static void they_wait_through_a_crash_for_the_next_driver(void)
{
    scene stage = scene_start("guard");
    tick(stage.world);
    REQUIRE(copse_detach(stage.world) == COPSE_OK);
    output_of(&stage, "agent restart w bob");
    output_of(&stage, "agent pause w bob");
    CHECK_CONTAINS(output_of(&stage, "log"), "agent.pause");
    daemon_stop(stage.playing.daemon, SIGKILL);
    daemon_start_again(stage.playing.daemon);
    copse_world *world = attach(daemon_connect(stage.playing.daemon, NULL), (copse_world_def){0});
    CHECK_TEXT(tick(world), "1 abort Idle; 1 finish Idle aborted; 1 done selector aborted");
    output_of(&stage, "agent resume w bob");
    CHECK_TEXT(tick(world), "1 start Idle");
}

TEST_MAIN(TEST(a_paused_agent_decides_nothing_until_it_resumes), TEST(a_restart_ends_the_run_and_keeps_the_keys),
          TEST(the_driver_follows_a_restart_into_another_tree), TEST(a_restart_needs_only_what_the_driver_has_declared),
          TEST(they_wait_through_a_crash_for_the_next_driver))
