/* How much of the past is kept, and what becomes of it. */
#include "core/base/hash.h"
#include "daemon/world/keeping.h"
#include "tests/daemon/past/story.h"

#include <signal.h>
#include <stdlib.h>

static const char *kept_files(const scene *stage)
{
    return shell("ls %s/history", stage->playing.daemon->folder).out;
}

static void a_world_keeps_ten_minutes_unless_told_otherwise(void)
{
    scene stage = story_play(NULL, (copse_world_def){0});
    CHECK_CONTAINS(output_of(&stage, "world show w"), " of 10 min, to tick 0, in ");
    const char *metrics = output_of(&stage, "metrics");
    CHECK_CONTAINS(metrics, "copse_world_history_wanted_seconds{world=\"w\"} 600\n");
    CHECK_CONTAINS(metrics, "copse_world_history_reach_seconds{world=\"w\"} ");
    CHECK_TEXT(output_of(&stage, "world history w 1h"), "the world keeps its last 1.0 h\n");
    check_refusal(&stage, "world history w 64", 2, "for a duration, not a count");
    check_refusal(&stage, "world history w 400d", 2, "limit of 366d");
    scene_restart(&stage, SIGKILL);
    CHECK_INT(past_figure(&stage, "seconds"), 3600);
    CHECK_INT(past_figure(&stage, "first_tick"), 0);
    long long files = atoll(shell("ls %s/history/*.keyframe | wc -l", stage.playing.daemon->folder).out);
    CHECK(files && past_figure(&stage, "bytes") >= 4096 * files && past_figure(&stage, "bytes") % 4096 == 0);

    CHECK_TEXT(output_of(&stage, "world history w 0"), "the world keeps no history\n");
    CHECK_TEXT(kept_files(&stage), "");
    check_refusal(&stage, "agent show w bob --at 3", 1, "`copse world history` has turned that off");
    output_of(&stage, "world history w 5m");
    tick_once_back(stage.world);
    check_refusal(&stage, "agent show w bob --at 3", 1, "tick 3 is no longer kept; world \"w\" keeps ticks 6 to 7");
    CHECK_CONTAINS(output_of(&stage, "agent show w bob --at 7"), "(tick 7)");
    CHECK_CONTAINS(history_of(&stage, "bob --since 1h"), "gap what came earlier is no longer kept");
    CHECK_CONTAINS(history_of(&stage, "bob --from 6"), "gap what came earlier is no longer kept");
    CHECK_TEXT(history_of(&stage, "bob --since 1h --from 7"), "");
    check_refusal(&stage, "agent history w bob --from 2 --to 6", 1,
                  "the decisions up to tick 6 are no longer kept; world \"w\" keeps ticks 6 to 7");
}

static void what_is_older_than_the_duration_goes(void)
{
    scene stage = story_play("{checkpoint_seconds: 0.02}", (copse_world_def){0});
    output_of(&stage, "world history w 1s");
    for (int i = 0; i < 3000 && past_figure(&stage, "first_tick") <= 6; i++, usleep(10000))
        tick(stage.world);
    REQUIRE(past_figure(&stage, "first_tick") > 6);
    CHECK(json_number_value(json_object_get(must_request(stage.client, "world.past", "{\"world\":\"w\"}"), "reach")) >=
          1);
    check_refusal(&stage, "agent show w bob --at 3", 1, "no longer kept");
    CHECK_CONTAINS(ask(stage.client, "world.verify", "{\"world\":\"w\"}"), "\"verified\":true");
}

static void the_cost_of_a_replay_includes_the_helpers_work(void)
{
    CHECK_INT(replay_nanos_of(100, 600, 8), 700);
    CHECK_INT(replay_nanos_of(100, 0, 8), 100);
    CHECK_INT(replay_nanos_of(100, 5000, 8), 800); /* The rest was for other worlds. */
    CHECK_INT(replay_nanos_of(-100, 600, 8), 0);   /* The journal's count has begun again. */
}

static void set_noise(copse_world *world, copse_actor actor, uint64_t *random)
{
    char noise[4000] = "";
    for (size_t at = 0; at + 1 < sizeof noise; at++)
        noise[at] = (char)('0' + random_next(random) % 64);
    MUST(world, copse_set_text(world, actor, name(world, "Note"), noise));
}

static void a_keyframe_beyond_the_whole_budget_is_not_kept(void)
{
    scene stage = story_play("{history_mib: 1, log: {level: warning}}", (copse_world_def){0});
    output_of(&stage, "world history w 0");
    uint64_t random = 1;
    for (uint64_t id = 10; id < 500; id++)
        set_noise(stage.world, spawn(stage.world, id, "guard", NULL), &random);
    tick(stage.world);
    output_of(&stage, "world history w 10m");
    CHECK_CONTAINS(file_contents(stage.playing.daemon->log_file).bytes, "the free disk space allow 1.0 MiB in all");
    CHECK_INT(json_integer_value(json_object_get(must_request(stage.client, "status", NULL), "history_cuts")), 0);
    check_refusal(&stage, "agent list w --at 7", 1, "the daemon's budget has no room for it");
    CHECK_TEXT(shell("find %s -name '*.draft'", stage.playing.daemon->folder).out, "");
}

static void all_worlds_share_one_budget(void)
{
    enum { BUDGET = 1 << 20, TEXTS_PER_TICK = 20 };
    scene stage = story_play("{history_mib: 1, log: {level: warning}}", (copse_world_def){0});
    copse_world *big = attach(stage.playing.client, (copse_world_def){.name = "big"});
    copse_actor talker = spawn(big, 1, "guard", NULL);
    uint64_t random = 1;
    for (int round = 0; round < 50; round++) {
        for (int i = 0; i < TEXTS_PER_TICK; i++)
            set_noise(big, talker, &random);
        tick(big);
        ask(stage.client, "world.pin", "{\"world\":\"big\"}"); /* This waits for a checkpoint. */
    }
    json_t *status = must_request(stage.client, "status", NULL);
    CHECK(json_integer_value(json_object_get(status, "history_cuts")) > 0);
    CHECK_INT(daemon_stop(stage.playing.daemon, SIGTERM), 0);
    CHECK(atol(shell("cat %s/history/* | wc -c", stage.playing.daemon->folder).out) <= BUDGET);
    CHECK_CONTAINS(file_contents(stage.playing.daemon->log_file).bytes, "history is cut short to fit 1 MiB");
    daemon_start_again(stage.playing.daemon);
    CHECK_CONTAINS(output_of(&stage, "agent show w bob --at 3"), "in Chase");
    CHECK_INT(daemon_cli(stage.playing.daemon, "agent list big --at 1").status, 1);
}

static void the_budget_is_within_the_free_space(void)
{
    scene stage = story_play("{history_mib: 1000000000}", (copse_world_def){0});
    double budget = json_number_value(json_object_get(must_request(stage.client, "status", NULL), "history_budget"));
    CHECK(budget > 0 && budget < atof(shell("df -B1 --output=size %s | tail -1", scratch_folder()).out) / 4);
}

static void the_past_holds_the_revisions_that_it_needs(void)
{
    scene stage = story_play("{keep_revisions: 2}", (copse_world_def){0});
    for (int i = 0; i < 8; i++) {
        must_push(stage.client,
                  formatted("{tree: guard, root: {type: sequence, children: [{type: action, action: Job%d}]}}", i));
        tick_once_back(stage.world);
        if (i % 3 == 1)
            scene_restart(&stage, i == 1 ? SIGKILL : SIGTERM);
    }
    CHECK_CONTAINS(output_of(&stage, "agent list w --at 3"), "Chase");
    CHECK_CONTAINS(output_of(&stage, "agent list w --at 9"), "Job2");
    output_of(&stage, "world history w 0");
    must_push(stage.client, SENTRY); /* A push is what prunes. */
    check_refusal(&stage, "tree show guard --revision 7", 1, "no longer stored");
}

static void a_fresh_start_a_removal_and_a_restored_backup_end_the_past(void)
{
    scene stage = story_play(NULL, (copse_world_def){0});
    const char *folder = stage.playing.daemon->folder;
    REQUIRE(!copse_detach(stage.world));
    output_of(&stage, "world pin w latest");
    output_of(&stage, formatted("backup %s/backup.db", scratch_folder()));
    copse_world *world = attach(stage.playing.client, (copse_world_def){0});
    MUST(world, copse_set_int(world, stage.bob, name(world, "Health"), 11));
    tick(world);
    REQUIRE(!copse_detach(world));
    daemon_stop(stage.playing.daemon, SIGTERM);
    REQUIRE(shell("cp %s/backup.db %s/copse.db", scratch_folder(), folder).status == 0);
    daemon_start_again(stage.playing.daemon);
    stage.client = daemon_connect(stage.playing.daemon, NULL);
    world = attach(stage.client, (copse_world_def){0});
    MUST(world, copse_set_int(world, stage.bob, name(world, "Health"), 22));
    tick(world);
    CHECK_TEXT(history_of(&stage, "bob"), "7 key Health is 22\n");

    REQUIRE(!copse_detach(world));
    world = attach(stage.client, (copse_world_def){.start = COPSE_START_FRESH});
    spawn(world, 9, "guard", "ann");
    tick(world);
    CHECK_CONTAINS(output_of(&stage, "agent list w --at 1"), "ann");
    check_refusal(&stage, "agent history w bob", 1, "no history of one");
    REQUIRE(!copse_detach(world));
    output_of(&stage, "world remove w");
    CHECK_TEXT(kept_files(&stage), "");
}

static void a_damaged_file_costs_only_its_stretch(void)
{
    static const char *const damages[] = {"rm *.log *.stage", "truncate -s 90 $(ls *.keyframe | head -1)"};
    for (size_t i = 0; i < 2; i++) {
        scene stage = story_play(NULL, (copse_world_def){0});
        scene_restart(&stage, SIGKILL); /* A recovery makes a keyframe. */
        scene_restart(&stage, SIGTERM);
        shell("cd %s/history && %s", stage.playing.daemon->folder, damages[i]);
        MUST(stage.world, copse_set_int(stage.world, stage.bob, name(stage.world, "Health"), 5));
        tick_once_back(stage.world);
        check_refusal(&stage, "agent show w bob --at 3", 1, " is lost");
        CHECK_CONTAINS(output_of(&stage, "agent show w bob --at 6"), "(tick 6)");
        const char *lines = history_of(&stage, "bob");
        CHECK(strncmp(lines, "gap ", 4) == 0);
        CHECK_CONTAINS(lines, "\n7 key Health is 5\n");
        CHECK_CONTAINS(daemon_cli(stage.playing.daemon, formatted("world record w -o %s/w.rec", scratch_folder())).err,
                       i ? "recorded ticks 6 to 7 in " : "some of them are lost");
    }
}

static void after_a_disk_failure_every_tick_within_the_reach_is_there(void)
{
    scene stage = story_play(NULL, (copse_world_def){0});
    output_of(&stage, "world pin w latest");
    daemon_break_disk(stage.playing.daemon, true);
    tick(stage.world);
    CHECK(copse_sync(stage.world, true) != COPSE_OK);
    await_reply(stage.client, "status", NULL, "cannot write the journal");
    daemon_break_disk(stage.playing.daemon, false);
    REQUIRE(!copse_detach(stage.world));
    scene_restart(&stage, SIGTERM);
    tick(attach(stage.client, (copse_world_def){0}));
    long long unbroken = past_figure(&stage, "unbroken_tick");
    REQUIRE(unbroken >= 0);
    for (long long number = unbroken ? unbroken : 1; number <= 8; number++)
        CHECK_CONTAINS(output_of(&stage, formatted("agent show w bob --at %lld", number)), "bob");
}

static void a_history_of_release_0_1_0_is_migrated_once_and_shown(void)
{
    static const char OLD[] = "1 refuse Chase: blackboard: Enemy is unset, must be set\n1 start Patrol\n"
                              "4 request Chase asks to take over: blackboard: Enemy is thief, must be set\n"
                              "4 abort Patrol: Chase takes over, by its decorator blackboard\n"
                              "4 finish Patrol: aborted\n4 start Chase\n";
    scene stage = story_play("{log: {level: warning}}", (copse_world_def){0});
    const char *old = formatted("%s/history-3d391273332b7eac", stage.playing.daemon->folder);
    REQUIRE(shell("sed s/Chase/Chasm/ tests/daemon/past/fixtures/history-0.1.0 >%s", old).status == 0);
    scene_restart(&stage, SIGTERM);
    check_refusal(&stage, "agent history w veteran", 1, "no history of one");
    CHECK_CONTAINS(file_contents(stage.playing.daemon->log_file).bytes, "is not shown: it is damaged");

    REQUIRE(shell("cp tests/daemon/past/fixtures/history-0.1.0 %s", old).status == 0);
    for (int start = 0; start < 2; start++) {
        scene_restart(&stage, SIGTERM);
        CHECK(access(old, F_OK) != 0);
        CHECK_TEXT(history_of(&stage, "veteran"), OLD);
    }
    CHECK_TEXT(history_of(&stage, "veteran --limit 1"), "4 start Chase\n");
    CHECK_TEXT(history_of(&stage, "veteran --from 2"), strstr(OLD, "4 request"));
    CHECK_CONTAINS(history_of(&stage, "1"), formatted("%s1 refuse Chase: blackboard Sees", OLD));
}

TEST_MAIN(TEST(a_world_keeps_ten_minutes_unless_told_otherwise), TEST(what_is_older_than_the_duration_goes),
          TEST(a_keyframe_beyond_the_whole_budget_is_not_kept), TEST(the_cost_of_a_replay_includes_the_helpers_work),
          TEST(all_worlds_share_one_budget), TEST(the_budget_is_within_the_free_space),
          TEST(the_past_holds_the_revisions_that_it_needs),
          TEST(a_fresh_start_a_removal_and_a_restored_backup_end_the_past), TEST(a_damaged_file_costs_only_its_stretch),
          TEST(after_a_disk_failure_every_tick_within_the_reach_is_there),
          TEST(a_history_of_release_0_1_0_is_migrated_once_and_shown))
