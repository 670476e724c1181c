/* Each command against a real daemon. */
#include "cli/client/connect.h"
#include "tests/daemon/server/trees.h"
#include "tests/support/daemon.h"
#include "tests/support/suite.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

static shell_result push(const test_daemon *daemon, const char *options, const char *file, const char *text)
{
    return daemon_cli(daemon, "tree push %s '%s'", options, scratch_file(file, text));
}

static long long latest_revision(const test_daemon *daemon)
{
    return member_integer(must_parse(daemon_cli(daemon, "status --json").out), "revision");
}

static copse_world *drive(const test_daemon *daemon, const char *name)
{
    copse_world *world;
    REQUIRE(!copse_attach(daemon_connect(daemon, "game"), &(copse_world_def){sizeof(copse_world_def), .name = name},
                          &world));
    REQUIRE(!copse_tick(world, 0.5));
    return world;
}

static void a_pushed_tree_comes_back_as_it_was_after_a_crash(void)
{
    static const char source[] = "\xEF\xBB\xBF# 守卫\r\n" WAITER("守卫", "2");
    test_daemon *daemon = daemon_start(NULL);
    CHECK_TEXT(push(daemon, "", "a guard.yaml", source).out, "added tree 守卫\nrevision 1\n");
    push(daemon, "", "b.yaml", WAITER("scout", "1"));
    daemon_stop(daemon, SIGKILL);
    daemon_start_again(daemon);
    CHECK_TEXT(daemon_cli(daemon, "tree show 守卫").out, source);
    const char *list = daemon_cli(daemon, "tree list").out;
    CHECK_CONTAINS(list, "TREE   KEYS");
    CHECK_CONTAINS(list, "\n守卫      0");
    CHECK_CONTAINS(list, "\nscout     0");
    CHECK_INT(
        json_array_size(json_object_get(must_parse(daemon_cli(daemon, "tree list --revision 1 --json").out), "trees")),
        1);
    shell_result wrong = daemon_cli(daemon, "tree show scoot");
    CHECK_INT(wrong.status, 1);
    CHECK_CONTAINS(wrong.err, "did you mean \"scout\"?");
    CHECK_CONTAINS(daemon_cli(daemon, "tree list --revision 9").err, "there is no revision 9");
}

static void a_bad_push_shows_all_its_errors_and_stores_nothing(void)
{
    test_daemon *daemon = daemon_start(NULL);
    push(daemon, "", "good.yaml", WAITER("good", "1"));
    scratch_file("good.yaml", WAITER("good", "2"));
    scratch_file("typo.yaml", "tree: typo\nroot: {type: selectr}\n");
    scratch_file("calls.yaml", CALLER("calls", "typo"));
    scratch_file("lost.yaml", CALLER("lost", "nowhere"));
    scratch_file("twice.yaml", WAITER("good", "3"));
    shell_result pushed =
        shell("cd %s && copse --endpoint %s tree push good.yaml typo.yaml calls.yaml lost.yaml twice.yaml",
              scratch_folder(), daemon->folder);
    CHECK_INT(pushed.status, 2);
    CHECK_CONTAINS(pushed.err, "typo.yaml:2:14: ");
    CHECK_CONTAINS(pushed.err, "lost.yaml:2:");
    CHECK_CONTAINS(pushed.err, "also defined in good.yaml");
    CHECK(!strstr(pushed.err, "calls.yaml"));
    CHECK_INT(latest_revision(daemon), 1);
    CHECK_TEXT(daemon_cli(daemon, "tree show good").out, WAITER("good", "1"));
    shell_result missing = daemon_cli(daemon, "tree push absent.yaml");
    CHECK_INT(missing.status, 2);
    CHECK_TEXT(missing.err, "absent.yaml: No such file or directory\n");
}

static void names_cannot_steer_a_terminal(void)
{
    test_daemon *daemon = daemon_start(NULL);
    static const char source[] = WAITER("a", "1");
    const char *files = formatted("{\"files\": [{\"file\": \"\\u001b\\u009b\", \"size\": %zu}]}", strlen(source));
    REQUIRE(
        !copse_request(daemon_connect(daemon, NULL), "tree.push", files, &(copse_bytes){source, strlen(source)}, NULL));
    CHECK(!strpbrk(daemon_cli(daemon, "tree list").out, "\x1B\x9B"));
    CHECK_CONTAINS(daemon_cli(daemon, "tree list --json").out, "\\u001B\\u009B");
}

static void a_folder_is_one_revision(void)
{
    test_daemon *daemon = daemon_start(NULL);
    shell("mkdir %s/trees", scratch_folder());
    scratch_file("trees/a.yaml", CALLER("a", "b"));
    scratch_file("trees/b.yml", WAITER("b", "1"));
    scratch_file("trees/notes.txt", "no tree");
    CHECK_TEXT(daemon_cli(daemon, "tree push %s/trees", scratch_folder()).out,
               "added tree a\nadded tree b\nrevision 1\n");
}

static void dry_runs_diffs_and_rollbacks(void)
{
    test_daemon *daemon = daemon_start(NULL);
    push(daemon, "", "a.yaml", WAITER("a", "1"));
    CHECK_CONTAINS(daemon_cli(daemon, "tree rollback").err, "no earlier revision");
    const char *tried = push(daemon, "--dry-run", "a.yaml", WAITER("a", "2")).out;
    CHECK_CONTAINS(tried, "1 -> 2\n0 agents would start afresh\ndry run");
    CHECK_TEXT(daemon_cli(daemon, "tree diff %s/a.yaml", scratch_folder()).out, tried);
    CHECK_INT(latest_revision(daemon), 1);
    push(daemon, "", "a.yaml", WAITER("a", "2"));
    CHECK_CONTAINS(daemon_cli(daemon, "tree diff").out, "1 -> 2");
    CHECK_CONTAINS(daemon_cli(daemon, "tree diff 2 1").out, "2 -> 1");
    CHECK_CONTAINS(daemon_cli(daemon, "tree rollback").out, "2 -> 1\nrevision 3\n");
    CHECK_TEXT(daemon_cli(daemon, "tree diff 1 3").out, "nothing changed\n");
    CHECK_TEXT(daemon_cli(daemon, "tree show a --revision 2").out, WAITER("a", "2"));
    CHECK_CONTAINS(daemon_cli(daemon, "tree history").out, "back to revision 1: changed tree a");
    CHECK_INT(daemon_cli(daemon, "tree rollback 7").status, 1);
    CHECK_TEXT(shell("sqlite3 %s/copse.db 'SELECT count(*) FROM contents'", daemon->folder).out, "2\n");
}

static void check_rollback(const test_daemon *daemon, const char *operand, int restored)
{
    CHECK_CONTAINS(daemon_cli(daemon, "tree rollback %s", operand).out, formatted("back to revision %d\n", restored));
    CHECK_TEXT(daemon_cli(daemon, "tree show a").out, daemon_cli(daemon, "tree show a --revision %d", restored).out);
}

static void each_rollback_goes_one_change_further_back(void)
{
    test_daemon *daemon = daemon_start(NULL);
    push(daemon, "", "a.yaml", WAITER("a", "1"));
    push(daemon, "", "a.yaml", WAITER("a", "2"));
    push(daemon, "", "a.yaml", WAITER("a", "3"));
    push(daemon, "", "a.yaml", WAITER("a", "3"));
    check_rollback(daemon, "", 2);
    daemon_stop(daemon, SIGKILL);
    daemon_start_again(daemon);
    check_rollback(daemon, "", 1);
    CHECK_CONTAINS(daemon_cli(daemon, "tree rollback").err, "no earlier revision");
    check_rollback(daemon, "3", 3);
    check_rollback(daemon, "", 2);
    push(daemon, "", "a.yaml", WAITER("a", "9"));
    check_rollback(daemon, "", 8);
    check_rollback(daemon, "", 1);
}

static void pushes_that_change_nothing_do_not_prune_the_way_back(void)
{
    test_daemon *daemon = daemon_start("keep_revisions: 2");
    push(daemon, "", "a.yaml", WAITER("a", "1"));
    for (int i = 0; i < 4; i++)
        push(daemon, "", "a.yaml", WAITER("a", "2"));
    CHECK_CONTAINS(daemon_cli(daemon, "tree rollback").out, "2 -> 1");
}

static void a_tree_that_is_called_or_run_stays(void)
{
    test_daemon *daemon = daemon_start(NULL);
    push(daemon, "", "b.yaml", WAITER("b", "1"));
    push(daemon, "", "a.yaml", CALLER("a", "b"));
    shell_result called = daemon_cli(daemon, "tree remove b");
    CHECK_INT(called.status, 1);
    CHECK_CONTAINS(called.err, "would break the stored tree \"a\"");

    copse_world *world = drive(daemon, "arena");
    copse_actor actor;
    REQUIRE(!copse_add_actor(world, &(copse_actor_def){sizeof(copse_actor_def), .id = 1}, &actor));
    REQUIRE(
        !copse_add_agent(world, actor, &(copse_agent_def){sizeof(copse_agent_def), .tree = copse_name_of(world, "a")}));
    REQUIRE(!copse_tick(world, 0.1) && !copse_detach(world));
    CHECK_CONTAINS(daemon_cli(daemon, "tree remove a").err, "arena");
    CHECK_INT(daemon_cli(daemon, "world remove arena").status, 0);
    CHECK_TEXT(daemon_cli(daemon, "tree remove b a").out, "removed tree a\nremoved tree b\nrevision 3\n");
}

static void meshes_are_part_of_revisions(void)
{
    test_daemon *daemon = daemon_start(NULL);
    const char *level = scratch_file("floor.obj", "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n");
    const char *mesh = formatted("%s/floor.nav", scratch_folder());
    REQUIRE(shell("copse nav bake %s -o %s --up y --unit m", level, mesh).status == 0);
    CHECK_TEXT(daemon_cli(daemon, "nav push %s", mesh).out, "added nav floor\nrevision 1\n");
    CHECK_INT(copse_push_nav_file(daemon_connect(daemon, NULL), "hall", mesh), COPSE_OK);
    shell_result unbaked = daemon_cli(daemon, "nav push floor %s", level);
    CHECK_INT(unbaked.status, 2);
    CHECK_CONTAINS(unbaked.err, "floor.obj: ");
    CHECK_INT(daemon_stop(daemon, SIGTERM), 0);
    daemon_start_again(daemon);
    CHECK_CONTAINS(daemon_cli(daemon, "nav list").out, "\nhall ");
    copse_reply reply;
    REQUIRE(!copse_request(daemon_connect(daemon, NULL), "nav.get", "{\"name\": \"hall\"}", NULL, &reply));
    span baked = file_contents(mesh);
    CHECK(reply.bytes.size == baked.size && memcmp(reply.bytes.data, baked.bytes, baked.size) == 0);
    CHECK_TEXT(daemon_cli(daemon, "nav remove floor").out, "removed nav floor\nrevision 3\n");
}

static void status_is_a_health_check(void)
{
    test_daemon *daemon = daemon_start("workers: 3");
    drive(daemon, "arena");
    shell_result shown = daemon_cli(daemon, "status");
    CHECK_INT(shown.status, 0);
    CHECK_CONTAINS(shown.out, "\narena ");
    CHECK_INT(member_integer(must_parse(daemon_cli(daemon, "status --json").out), "workers"), 3);
    daemon_stop(daemon, SIGKILL);
    CHECK_INT(daemon_cli(daemon, "status --wait 0.05").status, 3);
    shell_result late = shell(
        "(sleep 0.1; exec copsed --state %s) & copse --endpoint %s status --wait 20; s=$?; kill $!; wait; exit $s",
        daemon->folder, daemon->folder);
    CHECK_INT(late.status, 0);
}

static void a_failing_disk_refuses_changes_and_recovers(void)
{
    test_daemon *daemon = daemon_start(NULL);
    push(daemon, "", "a.yaml", WAITER("a", "1"));
    copse_world *world = drive(daemon, "arena");
    daemon_break_disk(daemon, true);
    CHECK_INT(push(daemon, "", "a.yaml", WAITER("a", "2")).status, 1);
    CHECK_TEXT(daemon_cli(daemon, "tree show a").out, WAITER("a", "1"));
    CHECK_INT(copse_tick(world, 0.5), COPSE_OK);
    CHECK_INT(copse_sync(world, true), COPSE_ERR_STORAGE);
    shell_result ill = daemon_cli(daemon, "status");
    CHECK_INT(ill.status, 1);
    CHECK_CONTAINS(ill.err, "the store has failed");
    CHECK_INT(daemon_cli(daemon, "backup %s/copy.db", scratch_folder()).status, 1);

    daemon_break_disk(daemon, false);
    CHECK_INT(copse_sync(world, true), COPSE_OK);
    CHECK_INT(daemon_cli(daemon, "status").status, 0);
    CHECK_CONTAINS(push(daemon, "", "a.yaml", WAITER("a", "2")).out, "revision 2\n");

    daemon_break_disk(daemon, true);
    CHECK_INT(copse_tick(world, 0.5), COPSE_OK);
    CHECK_INT(daemon_stop(daemon, SIGTERM), 1);
    CHECK_TEXT(shell("sqlite3 %s/copse.db 'PRAGMA integrity_check' 'SELECT tick FROM worlds'", daemon->folder).out,
               "ok\n2\n");
}

static void a_backup_of_several_pieces_starts_another_daemon(void)
{
    test_daemon *daemon = daemon_start(NULL), *other = daemon_start(NULL);
    for (int i = 0; i < 2; i++)
        push(daemon, "", "a.yaml", formatted(WAITER("a", "%d") "#%*s\n", i + 1, 3 << 20, ""));
    copse_world *world = drive(daemon, "arena");
    REQUIRE(!copse_sync(world, true));
    CHECK_CONTAINS(daemon_cli(daemon, "backup %s/copse.db", daemon->folder).err, "in use");
    CHECK_INT(daemon_stop(other, SIGTERM), 0);
    CHECK_INT(daemon_cli(daemon, "backup %s/copse.db", other->folder).status, 0);
    CHECK_INT(copse_tick(world, 0.5), COPSE_OK);
    daemon_start_again(other);
    CHECK_INT(latest_revision(other), 2);
    CHECK_CONTAINS(daemon_cli(other, "world list").out, "arena");
    CHECK_TEXT(shell("sqlite3 %s/copse.db 'PRAGMA integrity_check'", other->folder).out, "ok\n");
}

static void backups_overlap_and_survive_a_look(void)
{
    test_daemon *daemon = daemon_start(NULL);
    for (int i = 0; i < 2; i++)
        push(daemon, "", "a.yaml", formatted(WAITER("a", "%d") "#%*s\n", i + 1, 3 << 20, ""));
    copse_client *slow = daemon_connect(daemon, NULL);
    must_request(slow, "backup", NULL);
    const char *path = formatted("%s/monday.db", scratch_folder());
    for (int i = 0; i < 2; i++) {
        CHECK_TEXT(daemon_cli(daemon, "backup %s", path).err, "");
        CHECK_TEXT(shell("sqlite3 -readonly %s 'SELECT count(*) FROM revisions'; ls %s*", path, path).out,
                   formatted("2\n%s\n", path));
    }
    CHECK_INT(copse_request(slow, "backup", formatted("{\"offset\": %d}", 4 << 20), NULL, NULL), COPSE_OK);
    /* A backup of release 0.1.0 is in WAL mode. */
    shell("sqlite3 %s 'PRAGMA journal_mode = WAL' && sqlite3 -readonly %s 'SELECT 1 FROM revisions'", path, path);
    CHECK_TEXT(daemon_cli(daemon, "backup %s", path).err, "");
    CHECK_TEXT(shell("ls %s*", path).out, formatted("%s\n", path));
}

static void the_log_is_bounded_and_filters_by_world(void)
{
    test_daemon *daemon = daemon_start("log: {entries: 3}");
    for (int i = 0; i < 4; i++)
        push(daemon, "", "a.yaml", WAITER("a", "1"));
    REQUIRE(!copse_sync(drive(daemon, "arena"), true));
    const char *all = daemon_cli(daemon, "log").out, *own = daemon_cli(daemon, "log arena").out;
    CHECK_CONTAINS(all, "revision 4: nothing changed");
    CHECK(!strstr(all, "revision 1"));
    CHECK_CONTAINS(own, "attach");
    CHECK(!strstr(own, "tree.push"));
    CHECK_INT(json_array_size(json_object_get(must_parse(daemon_cli(daemon, "log --limit 2 --json").out), "entries")),
              2);
}

static void metrics_are_prometheus_text(void)
{
    test_daemon *daemon = daemon_start(NULL);
    drive(daemon, "a\"b\\c");
    const char *text = daemon_cli(daemon, "metrics").out;
    CHECK_CONTAINS(text, "\ncopse_healthy 1\n");
    CHECK_CONTAINS(text, "\ncopse_world_ticks_total{world=\"a\\\"b\\\\c\"} 1\n");
    if (shell("command -v promtool").status)
        suite_skip_without("promtool");
    else
        CHECK_INT(daemon_cli(daemon, "metrics | promtool check metrics").status, 0);
}

TEST_MAIN(TEST(a_pushed_tree_comes_back_as_it_was_after_a_crash),
          TEST(a_bad_push_shows_all_its_errors_and_stores_nothing), TEST(names_cannot_steer_a_terminal),
          TEST(a_folder_is_one_revision), TEST(dry_runs_diffs_and_rollbacks),
          TEST(each_rollback_goes_one_change_further_back), TEST(pushes_that_change_nothing_do_not_prune_the_way_back),
          TEST(a_tree_that_is_called_or_run_stays), TEST(meshes_are_part_of_revisions), TEST(status_is_a_health_check),
          TEST(a_failing_disk_refuses_changes_and_recovers), TEST(a_backup_of_several_pieces_starts_another_daemon),
          TEST(backups_overlap_and_survive_a_look), TEST(the_log_is_bounded_and_filters_by_world),
          TEST(metrics_are_prometheus_text))
