/* Asking about a world's past. */
#include "tests/daemon/past/story.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>

static const char TAKEOVER[] = "3 key Enemy is eve\n"
                               "3 request Chase asks to take over: blackboard Sees: Enemy is eve, must be set\n"
                               "3 abort Idle: Chase takes over, by its decorator blackboard Sees\n"
                               "3 finish Idle: aborted\n3 start Chase\n";

static void why_show_and_list_answer_as_of_a_tick(void)
{
    scene stage = story_play(NULL, (copse_world_def){0});
    CHECK_CONTAINS(output_of(&stage, "agent why w bob --at 2"), "(tick 2)\n  Chase: blackboard Sees: Enemy is unset");
    CHECK_CONTAINS(output_of(&stage, "agent show w bob --at 4"), "in Chase for 0.1 s (tick 4)");
    CHECK_CONTAINS(output_of(&stage, "agent list w --at 3"), "Chase");
    CHECK_CONTAINS(output_of(&stage, "agent list w --at 6"), "Idle");
    CHECK_CONTAINS(output_of(&stage, "agent why w bob"), "(tick 6)");
    check_refusal(&stage, "agent show w bob --at 0", 1, "at tick 0, world \"w\" has no actor \"bob\"");
    check_refusal(&stage, "agent show w bob --at 7", 1, "tick 7 has not come yet; world \"w\" keeps ticks 0 to 6");
    check_refusal(&stage, "agent show w bob --at 1 --ago 1s", 2, "not both");
    check_refusal(&stage, "agent show w bob --at 1.5", 2, "whole number");
    for (const char *const *bad = (const char *const[]){"''", "s", "1y", "1m5", "0x1s", "1e3s", "=-1s", "inf", NULL};
         *bad; bad++)
        check_refusal(&stage, formatted("agent show w bob --ago%s%s", **bad == '=' ? "" : " ", *bad), 2,
                      "takes a duration");
}

static double real_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* In a recording the clock stands still, so this does not depend on how quick the test is. */
static void ago_finds_the_last_tick_before_that_time(void)
{
    scene stage = story_play(NULL, (copse_world_def){0});
    usleep(2000);
    double between = real_seconds();
    usleep(2000);
    tick(stage.world);
    CHECK_CONTAINS(output_of(&stage, "agent show w bob --ago 0s"), "(tick 7)");
    check_refusal(&stage, "agent show w bob --ago 1h30m", 1,
                  "the moment 5400 s ago is not kept; world \"w\" keeps ticks 0 to 7");
    const char *file = formatted("%s/w.rec", scratch_folder());
    output_of(&stage, formatted("world record w -o %s", file));
    double end = json_number_value(json_object_get(must_parse(shell("copse replay %s --json", file).out), "to"));
    CHECK_CONTAINS(shell("copse replay %s agent why w bob --ago %.6fs", file, end - between).out, "(tick 6)");
    CHECK_TEXT(shell("copse replay %s agent history w bob --since %.6fs", file, end - between).out, "");
    CHECK_CONTAINS(shell("copse replay %s agent history w bob --since 1h", file).out, "start    Chase");
}

static void a_history_lists_decisions_and_keys(void)
{
    scene stage = story_play(NULL, (copse_world_def){0});
    CHECK_TEXT(history_of(&stage, "bob --from 2 --to 4"), TAKEOVER);
    CHECK_TEXT(history_of(&stage, "1 --limit 1"), "5 start Idle\n");
    CHECK_TEXT(history_of(&stage, "bob --to 4 --limit 5"), TAKEOVER);
    CHECK(!strstr(history_of(&stage, "bob --no-keys"), " key "));
    CHECK_CONTAINS(output_of(&stage, "agent history w bob --since 1h"),
                   "  tick 3      key      Enemy is eve (by the game)\n");
    CHECK_TEXT(history_of(&stage, "eve"), "");
    check_refusal(&stage, "agent history w bob --from 4 --to 2", 1, "must not be later than");
    check_refusal(&stage, "agent history w nobody", 1, "no history of one");
    MUST(stage.world, copse_remove_actor(stage.world, stage.bob, false));
    tick(stage.world);
    CHECK_CONTAINS(output_of(&stage, "agent history w bob"), "selector: aborted\n-- end: the actor was removed");
    scene_restart(&stage, SIGKILL);
    CHECK_CONTAINS(history_of(&stage, "bob"), TAKEOVER);
}

static void a_history_says_who_wrote_each_key(void)
{
    scene stage = story_play(NULL, (copse_world_def){0});
    copse_world *world = stage.world;
    must_push(stage.client,
              "{tree: t, blackboard: {N: int, Foe: actor, Alarm: {type: bool, shared: world}}, root: {type: "
              "sequence, children: [{type: set_key, name: Count, key: N, value: 1}, {type: action, action: A}]}}");
    copse_actor ann = spawn(world, 3, "t", "ann"), cy = spawn(world, 4, "t", "cy");
    MUST(world, copse_set_actor(world, ann, name(world, "Foe"), stage.eve));
    tick(world);
    copse_world *writer = attach(daemon_connect(stage.playing.daemon, "ears"), (copse_world_def){.role = COPSE_WRITER});
    MUST(writer, copse_set_int(writer, ann, name(writer, "N"), 3));
    MUST(writer, copse_submit(writer));
    output_of(&stage, "agent set w ann N 4");
    MUST(world, copse_set_int(world, ann, name(world, "N"), 2));
    MUST(world, copse_set_bool(world, cy, name(world, "Alarm"), true));
    MUST(world, copse_remove_actor(world, stage.eve, true));
    tick(world);
    const char *lines = output_of(&stage, "agent history w ann");
    for (const char *const *part =
             (const char *const[]){"Foe is eve (by the game)", "N is 1 (by node Count)", "N is 2 (by the game)",
                                   "N is 3 (by writer ears)", "N is 4 (by an operator)",
                                   "Alarm is true (by an agent that shares it)",
                                   "Foe is unset (by the removal of its actor)", NULL};
         *part; part++)
        CHECK_CONTAINS(lines, *part);
}

static void a_long_history_comes_in_pages(void)
{
    enum { TICKS = 4400 }; /* A pass takes two ticks and has five decisions or more, so that is more than a page. */
    scene stage = story_play(NULL, (copse_world_def){0});
    must_push(stage.client,
              "{tree: t, blackboard: {A: bool}, root: {type: selector, children: [{type: wait, decorators: [{type: "
              "blackboard, key: A}]}, "
              "{type: wait, decorators: [{type: blackboard, key: A}]}, {type: finish_with_result, result: success}]}}");
    spawn(stage.world, 3, "t", NULL);
    for (int i = 0; i < TICKS; i++)
        MUST(stage.world, copse_tick(stage.world, TICK));
    json_t *page = must_request(stage.client, "agent.history", "{\"world\":\"w\",\"actor\":3,\"progress\":true}");
    CHECK(json_is_integer(json_object_get(page, "cursor")) && json_number_value(json_object_get(page, "progress")) < 1);
    CHECK_INT(atoi(output_of(&stage, "agent history w 3 | grep -c ' start '")), TICKS / 2);
    CHECK_FAILS(stage.client,
                copse_request(stage.client, "agent.history", "{\"world\":\"w\",\"cursor\":2}", NULL, NULL),
                COPSE_ERR_STALE, "ask again");
    CHECK_INT(daemon_stop(stage.playing.daemon, SIGTERM), 0);
}

static void a_world_that_is_not_stored_has_no_past(void)
{
    scene stage = story_play(NULL, (copse_world_def){.persist = COPSE_PERSIST_NONE});
    check_refusal(&stage, "agent why w bob --at 3", 1, "keeps no history: it has persist: none");
    check_refusal(&stage, "world history w 1h", 1, "persist: none");
    check_refusal(&stage, formatted("world record w -o %s/w.rec", scratch_folder()), 1, "persist: none");
    CHECK_CONTAINS(output_of(&stage, "world show w"), "history       off");
}

static void a_world_of_cooldowns_has_the_past_of_each_driver(void)
{
    scene stage = story_play(NULL, (copse_world_def){.persist = COPSE_PERSIST_COOLDOWNS});
    REQUIRE(!copse_detach(stage.world));
    copse_world *world = attach(stage.playing.client, (copse_world_def){0});
    spawn(world, 7, "guard", "ann");
    tick(world);
    REQUIRE(!copse_detach(world));
    CHECK_CONTAINS(output_of(&stage, "agent list w --at 6"), "bob");
    CHECK_CONTAINS(output_of(&stage, "agent list w --at 7"), "ann");
    CHECK_CONTAINS(ask(stage.client, "world.verify", "{\"world\":\"w\"}"),
                   "\"verified\":true,\"mismatch\":null,\"ticks\":7");
}

static void a_search_finds_parts_of_names_and_actors_without_agents(void)
{
    scene stage = story_play(NULL, (copse_world_def){0});
    spawn(stage.world, 3, "guard", "Steve");
    tick(stage.world);
    CHECK_CONTAINS(ask(stage.client, "actor.search", "{\"world\":\"w\",\"text\":\"EV\"}"),
                   "\"matched\":2,\"exact\":false,\"actors\":[{\"actor_id\":\"2\",\"actor\":\"eve\",\"tree\":null},");
    CHECK_CONTAINS(ask(stage.client, "actor.search", "{\"world\":\"w\",\"text\":\"eve\",\"at\":6}"),
                   "\"matched\":1,\"exact\":true");
}

TEST_MAIN(TEST(why_show_and_list_answer_as_of_a_tick), TEST(ago_finds_the_last_tick_before_that_time),
          TEST(a_history_lists_decisions_and_keys), TEST(a_history_says_who_wrote_each_key),
          TEST(a_long_history_comes_in_pages), TEST(a_world_that_is_not_stored_has_no_past),
          TEST(a_world_of_cooldowns_has_the_past_of_each_driver),
          TEST(a_search_finds_parts_of_names_and_actors_without_agents))
