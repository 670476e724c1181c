/* What all commands have in common: exit statuses, --json, and care for files. */
#include "tests/support/game.h"

#include <signal.h>

/* In an order in which each succeeds. They run in the scratch folder. */
static const char *const DAEMON_COMMANDS[] = {"status",
                                              "log",
                                              "top --interval 0.1",
                                              "tree push guard.yaml",
                                              "tree list",
                                              "tree history",
                                              "tree diff",
                                              "tree remove sentry",
                                              "tree rollback",
                                              "nav push yard.nav",
                                              "nav list",
                                              "nav info yard",
                                              "nav remove yard",
                                              "world list",
                                              "world show w",
                                              "world pin w",
                                              "world history w 4m",
                                              "world record w -o w.rec",
                                              "world export w w.world",
                                              "world import copy w.world",
                                              "world remove copy",
                                              "cooldown set w bob Rest 5",
                                              "cooldown list w",
                                              "cooldown clear w bob",
                                              "agent list w",
                                              "agent show w bob",
                                              "agent why w bob",
                                              "agent history w bob",
                                              "agent set w bob Health 3",
                                              "agent pause w bob",
                                              "agent resume w bob",
                                              "agent restart w bob",
                                              NULL};

static shell_result in_scratch(const game *fixture, const char *arguments)
{
    return shell("cd %s && copse --endpoint %s %s", scratch_folder(), fixture->daemon->folder, arguments);
}

static game start_with_files(void)
{
    game fixture = game_start(NULL, (copse_world_def){0});
    spawn(fixture.world, 1, "guard", "bob");
    tick(fixture.world);
    scratch_file("guard.yaml", GUARD);
    scratch_file("yard.obj", "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nf 1 2 3 4\n");
    REQUIRE(in_scratch(&fixture, "nav bake yard.obj -o yard.nav --up y --unit m").status == 0);
    return fixture;
}

/* As text, so that a mismatch names the command. */
static void check_status(const char *arguments, shell_result run, int status)
{
    CHECK_TEXT(formatted("%s: %d", arguments, run.status), formatted("%s: %d", arguments, status));
    CHECK(!status || (!*run.out && *run.err));
}

static void each_prints_json_and_gives_3_without_a_daemon(void)
{
    game fixture = start_with_files();
    for (const char *const *each = DAEMON_COMMANDS; *each; each++) {
        shell_result run = in_scratch(&fixture, formatted("%s --json", *each));
        check_status(*each, run, 0);
        CHECK(json_is_object(must_parse(run.out)));
    }
    daemon_stop(fixture.daemon, SIGTERM);
    for (const char *const *each = DAEMON_COMMANDS; *each; each++) {
        check_status(*each, in_scratch(&fixture, *each), 3);
        check_status(*each, in_scratch(&fixture, formatted("%s --nonsense", *each)), 2);
    }
}

static void a_file_that_cannot_be_read_or_written_gives_2(void)
{
    static const char *const commands[] = {"check",
                                           "run",
                                           "tree push",
                                           "nav push",
                                           "nav info",
                                           "world import copy",
                                           "world export w",
                                           "backup",
                                           "keygen",
                                           "nav bake yard.obj -o",
                                           "nav draw yard.nav -o",
                                           "tree draw guard.yaml -o",
                                           NULL};
    game fixture = start_with_files();
    for (const char *const *each = commands; *each; each++) {
        shell_result run = in_scratch(&fixture, formatted("%s no/folder", *each));
        check_status(*each, run, 2);
        CHECK_CONTAINS(run.err, "no/folder");
    }
}

static void a_drawing_replaces_no_mesh_and_an_export_stays_private(void)
{
    game fixture = start_with_files();
    CHECK_CONTAINS(in_scratch(&fixture, "nav draw yard.nav -o yard.nav").err, "-o takes a .svg file");
    CHECK_INT(in_scratch(&fixture, "nav draw yard.nav -o yard.SVG").status, 0);
    shell("chmod 600 %s", scratch_file("w.world", "older"));
    CHECK_TEXT(in_scratch(&fixture, "world export w w.world && stat -c %a w.world").out, "600\n");
}

static void an_empty_endpoint_is_not_the_default(void)
{
    shell_result run = shell("COPSE_ENDPOINT=%s copse --endpoint '' world list", scratch_folder());
    CHECK_CONTAINS(run.err, "--endpoint is empty");
    CHECK_INT(run.status, 2);
}

static void a_run_leaves_the_environments_daemon_alone(void)
{
    test_daemon *live = daemon_start(NULL);
    const char *draft =
        scratch_file("s.yaml", "{scenario: s, ticks: 1, agents: {a: {tree: draft}}, trees: [{tree: draft,"
                               " root: {type: selector, children: [{type: action, action: Go}]}}]}");
    CHECK_TEXT(shell("COPSE_ENDPOINT=%s copse run %s", live->folder, draft).out, "1 a start Go\n");
    CHECK_INT(daemon_cli(live, "world show s").status, 1);
    CHECK_INT(shell("copse run --endpoint %s %s", live->folder, draft).status, 0);
    CHECK_INT(daemon_cli(live, "world show s").status, 0);
}

TEST_MAIN(TEST(each_prints_json_and_gives_3_without_a_daemon), TEST(a_file_that_cannot_be_read_or_written_gives_2),
          TEST(a_drawing_replaces_no_mesh_and_an_export_stays_private), TEST(an_empty_endpoint_is_not_the_default),
          TEST(a_run_leaves_the_environments_daemon_alone))
