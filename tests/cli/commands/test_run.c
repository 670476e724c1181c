/* copse run, end to end. The conformance suites cover the traces themselves. */
#include "core/base/array.h"
#include "core/base/clock.h"
#include "tests/support/game.h"

#define TREE                                                                                                           \
    "{tree: guard, blackboard: {Enemy: actor, Ammo: int},"                                                             \
    " root: {type: selector, children: [{type: action, action: Chase, decorators: [{type: blackboard, key: Enemy, "    \
    "aborts: both}]}, {type: action, action: Idle}]}}"

/* Four lines, so that what a test adds starts on line 5. */
#define OPENING "scenario: chase\ntrees: [" TREE "]\nticks: 2\nagents: {bob: {tree: guard}}\n"
#define IDLE_TRACE "1 bob start Idle\n2 bob finish Idle success\n2 bob done selector success\n"

static shell_result run_text(const char *options, const char *text)
{
    scratch_file("s.yaml", text);
    return shell("cd %s && copse run %s s.yaml", scratch_folder(), options);
}

static void without_expect_it_prints_the_trace(void)
{
    shell_result ran = run_text("", OPENING);
    CHECK_TEXT(ran.out, IDLE_TRACE);
    CHECK_TEXT(ran.err, "");
    CHECK_INT(ran.status, 0);
}

/* Only a least duration is certain. */
static void in_real_time_a_run_lasts_as_long_as_its_ticks(void)
{
    int64_t start = clock_micros(CLOCK_MONOTONIC);
    CHECK_TEXT(run_text("--real-time", OPENING "dt: 0.4\n").out, IDLE_TRACE);
    CHECK(clock_micros(CLOCK_MONOTONIC) - start >= 800000);
}

static void a_mismatch_gives_a_diff_at_its_place(void)
{
    shell_result ran = run_text("", OPENING "expect:\n"
                                            "  - 1 bob start Idle\n"
                                            "  - 2 bob finish Idle failure\n"
                                            "  - 2 bob done selector success\n");
    CHECK_TEXT(ran.out, IDLE_TRACE);
    CHECK_TEXT(ran.err, "s.yaml:7:5: the trace differs from 'expect' at its line 2 (- expected, + actual)\n"
                        "  1 bob start Idle\n"
                        "- 2 bob finish Idle failure\n"
                        "+ 2 bob finish Idle success\n"
                        "  2 bob done selector success\n");
    CHECK_INT(ran.status, 1);
}

static void a_longer_or_shorter_trace_is_a_mismatch(void)
{
    CHECK_INT(run_text("", OPENING "expect: []\n").status, 1);
    shell_result ran = run_text("", OPENING "ignore: [finish, done]\nexpect: [1 bob start Idle, 3 bob start Idle]\n");
    CHECK_CONTAINS(ran.err, "\n- 3 bob start Idle\n");
    CHECK_INT(ran.status, 1);
}

static void every_error_is_reported_with_its_place(void)
{
    shell_result ran = run_text("", "scenario: bad\n"
                                    "trees: [" TREE "]\n"
                                    "tikcs: 2\n"
                                    "dt: 0\n"
                                    "classes: {A: B, B: A}\n"
                                    "actors: {wolf: {speed: -1}}\n"
                                    "agents:\n"
                                    "  bob: {tree: guard, blackboard: {Amo: 1, Enemy: wulf}}\n"
                                    "  ann: {tree: gaurd, actor: bob}\n"
                                    "actions: {Idle: []}\n"
                                    "reactions: [{when: strat Idle}, {when: start}]\n"
                                    "script:\n"
                                    "  - {tick: 3, actors: {wolf: {}, bob: null}}\n"
                                    "  - {tick: 2, agent: bobb, actors: {wolf: null, fox: null}}\n");
    static const char *const expected[] = {
        "s.yaml:1:1: ",
        "s.yaml:3:1: ",
        "s.yaml:4:5: dt: a tick lasts at least a microsecond",
        "s.yaml:5:20: B: class 'B' would descend from itself",
        "s.yaml:6:24: speed: ",
        "s.yaml:8:35: unknown key 'Amo'; did you mean 'Ammo'?",
        "unknown actor 'wulf'; did you mean 'wolf'?",
        "unknown tree 'gaurd'; did you mean 'guard'?",
        "s.yaml:9:29: actor: actor 'bob' already has agent 'bob'",
        "s.yaml:10:17: Idle: a list of answers needs at least one",
        "unknown event 'strat'; did you mean 'start'?",
        "s.yaml:11:40: when: expected an event and a name",
        "s.yaml:13:24: actor 'wolf' has been removed by this tick",
        "s.yaml:13:34: actor 'bob' belongs to agent 'bob'",
        "unknown agent 'bobb'; did you mean 'bob'?",
        "s.yaml:14:49: there is no actor 'fox' to remove",
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        CHECK_CONTAINS(ran.err, expected[i]);
    CHECK_TEXT(ran.out, "");
    CHECK_INT(ran.status, 2);
}

static void a_write_that_reaches_a_tree_without_the_key_is_an_error(void)
{
    const char *cast =
        "scenario: two\n"
        "trees: [" TREE ", {tree: dog, root: {type: selector, children: [{type: action, action: Idle}]}}]\n"
        "ticks: 2\n"
        "agents: {bob: {tree: guard}, rex: {tree: dog}}\n";
    CHECK_INT(run_text("", formatted("%sactions: {Chase: {set: {Ammo: 1}}}\n", cast)).status, 0);
    shell_result ran = run_text("", formatted("%sactions: {Idle: {set: {Ammo: 1}}}\n", cast));
    CHECK_TEXT(ran.err, "s.yaml:5:24: this reaches agent 'rex', whose tree has no key 'Ammo'\n");
    CHECK_INT(ran.status, 2);
    ran = run_text("", formatted("%sscript: [{tick: 1, set: {Ammo: 1}}]\n", cast));
    CHECK_CONTAINS(ran.err, "the tree of agent 'rex' has no key 'Ammo'");
    CHECK_INT(ran.status, 2);
}

static void paths_are_relative_to_the_scenario(void)
{
    scratch_file("guard.yaml", TREE);
    const char *path = scratch_file("s.yaml", "{scenario: A name with spaces, trees: [guard.yaml], ticks: 2,"
                                              " agents: {bob: {tree: guard}}}");
    CHECK_TEXT(shell("copse run %s", path).out, IDLE_TRACE);
}

static void a_failure_does_not_stop_the_other_files(void)
{
    shell_result ran =
        shell("copse run %s %s", scratch_file("a.yaml", OPENING "expect: []\n"), scratch_file("b.yaml", OPENING));
    CHECK_TEXT(ran.out, "# chase\n" IDLE_TRACE "# chase\n" IDLE_TRACE);
    CHECK_CONTAINS(ran.err, "copse: 1 of 2 scenarios passed\n");
    CHECK_INT(ran.status, 1);
}

static void metres_scale_the_defaults(void)
{
    /* A body of 34 cm reaches 50 + 37.4 cm. One of 34 m would reach the far place too. */
    shell_result ran = run_text(
        "", "scenario: metres\nunit: m\nticks: 1\nagents: {bob: {tree: t}}\n"
            "actors: {bob: {half_height: 1}}\n"
            "trees:\n"
            "- tree: t\n"
            "  blackboard: {Far: {type: vector, default: [0.9, 0, 0]}, Near: {type: vector, default: [0.8, 0, 0]}}\n"
            "  root:\n"
            "    type: selector\n"
            "    children:\n"
            "    - {type: action, action: AtFar, decorators: [{type: is_at_location, key: Far}]}\n"
            "    - {type: action, action: AtNear, decorators: [{type: is_at_location, key: Near}]}\n");
    CHECK_TEXT(ran.out, "1 bob start AtNear\n");
}

static void a_baked_mesh_serves_and_names_its_filters(void)
{
    REQUIRE(shell("copse nav bake tests/conformance/levels/rooms.obj --up z --unit cm"
                  " --settings tests/conformance/levels/rooms.yaml -o %s/rooms.nav",
                  scratch_folder())
                .status == 0);
    const char *opening = "scenario: baked\nnav: rooms.nav\nticks: 1\n"
                          "actors: {bob: {position: [300, 300, 0]}}\n"
                          "agents: {bob: {tree: t, blackboard: {Goal: [300, 900, 0]}}}\n"
                          "trees: [{tree: t, blackboard: {Goal: vector}, root: {type: selector, children: [\n";
    CHECK_TEXT(run_text("", formatted("%s {type: move_to, key: Goal, filter: dry}]}}]", opening)).out,
               "1 bob start move_to\n");
    shell_result ran = run_text("", formatted("%s {type: move_to, key: Goal, filter: dri}]}}]", opening));
    CHECK_TEXT(ran.err, "s.yaml:7:2: rooms.nav has no filter 'dri'; did you mean 'dry'?\n");
    CHECK_INT(ran.status, 2);
}

static void with_an_endpoint_the_world_stays_and_a_second_run_starts_afresh(void)
{
    test_daemon *daemon = daemon_start(NULL);
    const char *path = scratch_file("s.yaml", OPENING);
    CHECK_TEXT(daemon_cli(daemon, "run --copies 3 %s", path).out, IDLE_TRACE);
    CHECK_TEXT(daemon_cli(daemon, "run --copies 2 %s", path).out, IDLE_TRACE);
    json_t *world = must_request(daemon_connect(daemon, NULL), "world.show", "{\"world\": \"chase\"}");
    CHECK_INT(json_integer_value(json_object_get(world, "tick")), 2);
    CHECK_INT(json_integer_value(json_object_get(world, "agents")), 2);
    CHECK_INT(daemon_cli(daemon, "run --restart-every 1 %s", path).status, 2);
}

static void stored_trees_and_meshes_stay_as_they_are(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    const test_daemon *daemon = playing.daemon;
    spawn(playing.world, 1, "guard", NULL);
    tick(playing.world);
    scratch_file("floor.obj", "v -900 -900 0\nv 900 -900 0\nv 900 900 0\nv -900 900 0\nf 1 2 3 4\n");
    const char *look =
        "tree list; copse --endpoint %s nav list; copse --endpoint %s world show w --json | grep revision";
    const char *before = daemon_cli(daemon, look, daemon->folder, daemon->folder).out;
    const char *path = scratch_file("chase.yaml", OPENING "nav: floor.obj\n");
    for (int i = 0; i < 2; i++)
        CHECK_TEXT(daemon_cli(daemon, "run %s", path).out, IDLE_TRACE);
    CHECK_TEXT(tick(playing.world), "");
    CHECK_TEXT(daemon_cli(daemon, look, daemon->folder, daemon->folder).out, before);
    CHECK_TEXT(daemon_cli(daemon, "tree show guard").out, GUARD);
    CHECK_CONTAINS(daemon_cli(daemon, "world show chase").out, "3 (pinned)");
    CHECK_CONTAINS(daemon_cli(daemon, "agent show chase bob").out, "Chase (action)");
    CHECK_CONTAINS(daemon_cli(daemon, "tree history").out, "apart, for world chase: added ");
}

static void check_world_is_spared(const test_daemon *daemon, const char *world)
{
    const char *before =
        daemon_cli(daemon, "world show %s; copse --endpoint %s tree history", world, daemon->folder).out;
    shell_result ran = daemon_cli(daemon, "run --world %s %s", world, scratch_file("s.yaml", OPENING));
    CHECK_CONTAINS(ran.err, "is not a run's own, and a run would empty it; give another name with --world");
    CHECK_INT(ran.status, 1);
    CHECK_TEXT(daemon_cli(daemon, "world show %s; copse --endpoint %s tree history", world, daemon->folder).out,
               before);
}

static void only_a_world_that_a_run_made_is_emptied(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    const test_daemon *daemon = playing.daemon;
    spawn(playing.world, 1, "guard", NULL);
    tick(playing.world);
    CHECK_INT(copse_detach(playing.world), COPSE_OK);
    check_world_is_spared(daemon, "w");

    /* Neither the run's revision nor a copy of its world makes another world the run's. */
    REQUIRE(daemon_cli(daemon, "run %s", scratch_file("s.yaml", OPENING)).status == 0);
    REQUIRE(daemon_cli(daemon, "world export chase %s/file", scratch_folder()).status == 0);
    REQUIRE(daemon_cli(daemon, "world import copy %s/file", scratch_folder()).status == 0);
    check_world_is_spared(daemon, "copy");
    REQUIRE(daemon_cli(daemon, "world pin copy 2").status == 0);
    check_world_is_spared(daemon, "copy");

    copse_world *adopted = attach(playing.client, (copse_world_def){.name = "chase"});
    tick(adopted);
    CHECK_INT(copse_detach(adopted), COPSE_OK);
    check_world_is_spared(daemon, "chase");
}

static void a_name_that_is_nearly_a_trees_own_is_pointed_out(void)
{
    shell_result ran = run_text(
        "", "scenario: typos\nticks: 1\nagents: {bob: {tree: t}}\n"
            "conditions: {Armd: false, Hungry: true}\n"
            "actions: {shoot: {}, Dance: {}}\n"
            "reactions: [{when: start Shot, conditions: {Arned: true}}]\n"
            "script: [{tick: 1, subtrees: {Ordres: null}, tag_cooldown: {tag: Relaod}, conditions: {Armed: true}},"
            " {tick: 1, subtrees: {ORDERS: null}, tag_cooldown: {tag: reload}}]\n"
            "trees: [{tree: t, root: {type: selector, children: [{type: action, action: Shoot, decorators: [\n"
            "  {type: custom, condition: Armed}, {type: tag_cooldown, tag: Reload}]},\n"
            "  {type: run_behavior_dynamic, tag: Orders}]}}]\n");
    CHECK_TEXT(
        ran.err,
        "s.yaml:4:14: warning: no tree has the condition 'Armd', so this has no effect; did you mean 'Armed'?\n"
        "s.yaml:5:11: warning: no tree has the action 'shoot', so this has no effect; did you mean 'Shoot'?\n"
        "s.yaml:6:20: warning: no tree has the node 'Shot', so this has no effect; did you mean 'Shoot'?\n"
        "s.yaml:6:45: warning: no tree has the condition 'Arned', so this has no effect; did you mean 'Armed'?\n"
        "s.yaml:7:31: warning: no tree has the subtree tag 'Ordres', so this has no effect; did you mean 'Orders'?\n"
        "s.yaml:7:66: warning: no tree has the cooldown tag 'Relaod', so this has no effect; did you mean 'Reload'?\n");
    CHECK_INT(ran.status, 0);
}

static void a_folder_stands_for_its_scenarios(void)
{
    REQUIRE(shell("cd %s && mkdir -p all/more none", scratch_folder()).status == 0);
    scratch_file("all/b.yml", OPENING);
    scratch_file("all/guard.yaml", TREE);
    scratch_file("all/notes.txt", "[");
    scratch_file("all/more/a.json", "{\"scenario\": \"deep\", \"trees\": [\"../guard.yaml\"], \"ticks\": 2,"
                                    " \"agents\": {\"bob\": {\"tree\": \"guard\"}}}");
    shell_result ran = shell("cd %s && copse run all/", scratch_folder());
    CHECK_TEXT(ran.out, "# chase\n" IDLE_TRACE "# deep\n" IDLE_TRACE);
    CHECK_INT(ran.status, 0);
    scratch_file("all/broken.yaml", "scenario: [\n");
    ran = shell("cd %s && copse run all", scratch_folder());
    CHECK_CONTAINS(ran.err, "all/broken.yaml:");
    CHECK_INT(ran.status, 2);
    CHECK_CONTAINS(shell("copse run %s/none", scratch_folder()).err, "this folder holds no scenario");
}

static void a_copy_that_differs_is_a_failure(void)
{
    test_daemon *daemon = daemon_start("path_budget: 1\n");
    shell_result ran = daemon_cli(daemon, "run --copies 200 tests/conformance/paths/move-to-round-a-corner.yaml");
    CHECK_CONTAINS(ran.err, "(+) differs from the first (-)");
    CHECK_CONTAINS(ran.err, "\n- 6 npc finish Walk success\n");
    CHECK_INT(ran.status, 1);
}

static void bad_usage_and_a_missing_daemon_have_their_statuses(void)
{
    CHECK_INT(run_text("--copies 0", OPENING).status, 2);
    CHECK_INT(run_text("--transport pigeon", OPENING).status, 2);
    CHECK_INT(run_text("--endpoint nowhere", OPENING).status, 3);
    CHECK_CONTAINS(run_text("", TREE).err, "this is a tree, not a scenario");
    CHECK_INT(shell("copse run %s/missing.yaml", scratch_folder()).status, 2);
}

static void a_closed_pipe_leaves_no_folder_behind(void)
{
    const char *path =
        scratch_file("s.yaml", "scenario: long\ntrees: [" TREE "]\nticks: 1000000000\nagents: {bob: {tree: guard}}\n");
    shell_result ran =
        shell("cd %s && mkdir t && TMPDIR=$PWD/t copse run %s | head -n 1 && ls t", scratch_folder(), path);
    CHECK_TEXT(ran.out, "1 bob start Idle\n");
}

TEST_MAIN(TEST(without_expect_it_prints_the_trace), TEST(in_real_time_a_run_lasts_as_long_as_its_ticks),
          TEST(a_mismatch_gives_a_diff_at_its_place), TEST(a_longer_or_shorter_trace_is_a_mismatch),
          TEST(every_error_is_reported_with_its_place), TEST(a_write_that_reaches_a_tree_without_the_key_is_an_error),
          TEST(paths_are_relative_to_the_scenario), TEST(a_failure_does_not_stop_the_other_files),
          TEST(metres_scale_the_defaults), TEST(a_baked_mesh_serves_and_names_its_filters),
          TEST(with_an_endpoint_the_world_stays_and_a_second_run_starts_afresh),
          TEST(stored_trees_and_meshes_stay_as_they_are), TEST(only_a_world_that_a_run_made_is_emptied),
          TEST(a_name_that_is_nearly_a_trees_own_is_pointed_out), TEST(a_folder_stands_for_its_scenarios),
          TEST(a_copy_that_differs_is_a_failure), TEST(bad_usage_and_a_missing_daemon_have_their_statuses),
          TEST(a_closed_pipe_leaves_no_folder_behind))
