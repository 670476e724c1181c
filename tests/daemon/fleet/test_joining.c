/* Joining a fleet, and its revisions. */
#include "daemon/fleet/backlog.h"
#include "daemon/fleet/pg.h"
#include "tests/daemon/fleet/hosts.h"

#include <signal.h>

static const char *waiter(const char *tree, int seconds)
{
    return formatted("{tree: %s, root: {type: sequence, children: [{type: wait, duration: %d}]}}", tree, seconds);
}

static void one_push_reaches_every_host_and_is_checked_against_every_world(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", ""), b = host_start("b", "lease_seconds: 1");
    /* Health is a float here, so that an edit can make it an int that its value does not fit. */
    must_push(
        a.client,
        "{tree: boss, blackboard: {Health: float}, root: {type: sequence, children: [{type: action, action: Idle}]}}");
    copse_world *world =
        attach(b.client, (copse_world_def){.declares = true, .actions = {(const char *[]){"Pay", "Idle", "Rest"}, 3}});
    MUST(world, copse_set_float(world, spawn(world, 1, "boss", "boss"), name(world, "Health"), 2.5F));
    tick(world);
    MUST(world, copse_sync(world, true));

    const char *edit =
        "{tree: boss, blackboard: {Health: %s}, root: {type: sequence, children: [{type: action, action: %s}]}}";
    CHECK_CONTAINS(daemon_cli(a.daemon, "tree remove boss").err, "world \"w\"");
    CHECK_FAILS(a.client, copse_push_tree_texts(a.client, (const char *[]){formatted(edit, "float", "Dance")}, 1),
                COPSE_ERR_CONFLICT, "Dance");
    CHECK_FAILS(a.client, copse_push_tree_texts(a.client, (const char *[]){formatted(edit, "int", "Rest")}, 1),
                COPSE_ERR_CONFLICT, "1 agent holds a value that cannot convert");
    must_push(a.client, formatted(edit, "float", "Rest"));
    await_reply(b.client, "status", NULL, "\"revision\":2");
    await_sql("SELECT revision FROM copse.hosts WHERE name = 'b'", "2");
    CHECK_CONTAINS(tick(world), "1 start Rest");
    CHECK_INT(daemon_cli(b.daemon, "tree rollback").status, 0);
    CHECK_CONTAINS(tick(world), "1 start Idle");
}

static void a_push_spares_agents_that_no_checkpoint_has(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", ""), b = host_start("b", "checkpoint_seconds: 3600");
    for (copse_persist persist = COPSE_PERSIST_ALL; persist <= COPSE_PERSIST_NONE; persist++) {
        const char *tree = formatted("wolf%d", persist);
        must_push(b.client, waiter(tree, 9));
        copse_world *world = attach(b.client, (copse_world_def){.name = tree, .persist = persist});
        spawn(world, 1, tree, NULL);
        tick(world);
        await_sql(formatted("SELECT name, driven FROM copse.worlds WHERE position('%s' IN usage) > 0", tree),
                  formatted("%s|t", tree));
        CHECK_CONTAINS(daemon_cli(a.daemon, "tree remove %s", tree).err, formatted("world \"%s\"", tree));
    }
}

static void pushes_through_two_hosts_at_once_all_count(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", ""), b = host_start("b", "");
    for (int i = 0; i < 12; i++)
        scratch_file(formatted("t%d.yaml", i), waiter(formatted("t%d", i), 1));
    CHECK_TEXT(shell("for i in 0 1 2 3 4 5; do copse --endpoint %s tree push %s/t$i.yaml & "
                     "copse --endpoint %s tree push %s/t$((i + 6)).yaml & done >/dev/null; wait",
                     a.daemon->folder, scratch_folder(), b.daemon->folder, scratch_folder())
                   .err,
               "");
    CHECK_TEXT(fleet_sql("SELECT max(revision), count(*) FILTER (WHERE revision = 12) FROM copse.assets"), "12|12");
}

static void a_pinned_world_finds_its_revision_on_any_host(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", "keep_revisions: 2"), b = host_start("b", "keep_revisions: 2");
    copse_detach(start_boss(a.client));
    CHECK_INT(daemon_cli(a.daemon, "world pin w").status, 0);
    for (int i = 0; i < 5; i++)
        must_push(b.client, waiter("other", i + 1));
    CHECK_TEXT(fleet_sql("SELECT number FROM copse.revisions ORDER BY number"), "1;5;6");
    CHECK_TEXT(fleet_sql("SELECT count(*) FROM copse.contents"), "3");
    copse_world *world = attach(b.client, (copse_world_def){0});
    CHECK_TEXT(events(world), "1 start Idle resumed");
    CHECK_INT(info(world).revision, 1);
}

/* Killed, so that its last tick is only in its journal. */
static test_daemon *lone_daemon(const char *world_name, const char *tree, int seconds)
{
    test_daemon *daemon = daemon_start("checkpoint_seconds: 3600");
    copse_client *client = daemon_connect(daemon, "game");
    must_push(client, waiter(tree, 99));
    copse_world *old = attach(client, (copse_world_def){.name = formatted("old_%s", world_name)});
    spawn(old, 1, tree, "bob");
    tick(old);
    copse_detach(old);
    must_push(client, waiter(tree, seconds));
    copse_world *world = attach(client, (copse_world_def){.name = world_name});
    spawn(world, 1, tree, "bob");
    tick(world);
    daemon_stop(daemon, SIGKILL);
    return daemon;
}

static void join(test_daemon *daemon)
{
    daemon->settings_file = scratch_file("joined.yaml", formatted("fleet: '%s'", fleet_uri()));
    daemon_start_again(daemon);
}

static void a_daemon_brings_its_worlds_and_trees_along(void)
{
    if (!fleet_begin())
        return;
    test_daemon *first = lone_daemon("north", "wolf", 10), *second = lone_daemon("south", "bear", 20);
    join(first);
    join(second);
    CHECK_CONTAINS(daemon_cli(second, "agent show north bob").out, "9.9 s left");
    CHECK_CONTAINS(daemon_cli(first, "agent show south bob").out, "19.9 s left");
    CHECK_CONTAINS(daemon_cli(first, "agent show old_south bob").out, "98.9 s left");
    CHECK_CONTAINS(daemon_cli(first, "tree list").out, "bear");
    CHECK_CONTAINS(daemon_cli(second, "tree list").out, "wolf");

    CHECK_INT(daemon_stop(first, SIGTERM), 0);
    CHECK_CONTAINS(shell("timeout 60 copsed --state %s", first->folder).err, "belongs to a fleet");
    fleet_sql("UPDATE copse.fleet SET id = 7");
    CHECK_CONTAINS(try_to_join(first->folder).err, "belongs to another fleet");
}

static void a_daemon_that_clashes_is_refused_by_name_and_loses_nothing(void)
{
    if (!fleet_begin())
        return;
    test_daemon *late = lone_daemon("north", "wolf", 20);
    join(lone_daemon("north", "wolf", 10));
    shell_result refused = try_to_join(late->folder);
    CHECK_INT(refused.status, 1);
    CHECK_CONTAINS(refused.err, "tree \"wolf\", world \"north\", world \"old_north\"");
    daemon_start_again(late);
    CHECK_CONTAINS(daemon_cli(late, "agent show north bob").out, "19.9 s left");
    CHECK_TEXT(fleet_sql("SELECT count(*) FROM copse.hosts"), "1");
}

static void newer_tables_are_refused(void)
{
    if (!fleet_begin())
        return;
    host_start("a", "");
    fleet_sql("UPDATE copse.fleet SET version = 99");
    CHECK_CONTAINS(try_to_join(formatted("%s/new", scratch_folder())).err, "the fleet's tables are of version 99");
}

static void a_database_that_cannot_hold_every_name_is_refused(void)
{
    if (!fleet_begin())
        return;
    fleet_sql("CREATE DATABASE latin ENCODING LATIN1 TEMPLATE template0");
    CHECK_CONTAINS(shell("timeout 60 copsed --state %s/s --fleet '%s&dbname=latin'", scratch_folder(), fleet_uri()).err,
                   "has the encoding LATIN1");
}

static void the_rows_of_hosts_that_are_long_dead_go(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", ""), b = host_start("b", "");
    start_boss(a.client);
    attach(b.client, (copse_world_def){.name = "match", .persist = COPSE_PERSIST_NONE});
    host_destroy(&a);
    host_destroy(&b);
    await_sql("SELECT count(*) FROM pg_stat_activity WHERE application_name LIKE 'copsed%'", "0");
    fleet_sql("UPDATE copse.hosts SET renewed_at = now() - interval '2 days'");
    host c = host_start("c", "keep_revisions: 2");
    CHECK_TEXT(fleet_sql("SELECT name FROM copse.hosts ORDER BY name"), "a;c");
    CHECK_TEXT(fleet_sql("SELECT name FROM copse.worlds"), "w");
    /* Nor does its world hold on to the revisions that come after it, as a live host's does. */
    for (int i = 0; i < 4; i++)
        must_push(c.client, waiter("other", i + 1));
    CHECK_TEXT(fleet_sql("SELECT number FROM copse.revisions ORDER BY number"), "1;4;5");
    fleet_sql("UPDATE copse.hosts SET renewed_at = now()");
    must_push(c.client, waiter("other", 5));
    CHECK_TEXT(fleet_sql("SELECT number FROM copse.revisions ORDER BY number"), "1;4;5;6");
}

static void a_connection_commits_to_disk_and_does_not_outlast_an_outage(void)
{
    if (!fleet_begin())
        return;
    atomic_uint outages = 0;
    pg db = {.uri = formatted("%s&options=--synchronous_commit%%3Doff", fleet_uri()),
             .application = "test",
             .most_silent_millis = 3600000,
             .outages = &outages};
    CHECK(pg_run_for_integer(&db, "SELECT current_setting('synchronous_commit') = 'on'", NULL));
    int64_t first = pg_run_for_integer(&db, "SELECT pg_backend_pid()::bigint", NULL);
    outages++;
    CHECK(pg_run_for_integer(&db, "SELECT pg_backend_pid()::bigint", NULL) != first);
    pg_script(&db, "BEGIN");
    CHECK(pg_ok(&db));
    outages++;
    pg_script(&db, "SELECT pg_sleep(60)");
    error why = {0};
    pg_finish(&db, &why);
    CHECK_CONTAINS(why.text, "it does not answer");
    pg_close(&db);
}

static void no_password_is_logged(void)
{
    static const char *const uris[] = {
        "postgresql://me:hunter2@/db?host=/nowhere", "postgresql://me:hunter2%zz@/db?host=/nowhere",
        "postgresql://me:x@hunter2@/db?sslmode=bad", "postgresql://me:hunter2/x@/db?host=/nowhere",
        "postgresql:///db?pasword=hunter2",          "host=/nowhere password hunter2"};
    for (size_t i = 0; i < sizeof uris / sizeof *uris; i++) {
        shell_result refused = shell("copsed --state %s/s --fleet '%s'", scratch_folder(), uris[i]);
        CHECK_INT(refused.status, i ? 2 : 1);
        CHECK_CONTAINS(refused.err, "fleet");
        CHECK(!strstr(refused.err, "hunter2"));
    }
}

static void a_backlog_is_bounded_and_durable_only_without_a_gap(void)
{
    static char body[1 << 20];
    backlog queue = {0};
    for (uint64_t sequence = 1; sequence <= 100; sequence++) {
        journal_entry entry = {.kind = 1, .body = {body, sizeof body}};
        backlog_append(&queue, sequence, backlog_entry_create(&entry, (journal_mark){sequence - 1, 0}));
        CHECK(queue.bytes < 66 << 20);
        if (sequence == 3)
            backlog_note_sent(&queue, 2);
    }
    int64_t since = backlog_since(&queue);
    CHECK(since && since <= queue.first->made_at);
    backlog_note_sent(&queue, 90);
    CHECK(queue.durable_through == 2 && backlog_since(&queue) == since);
    backlog_note_checkpoint(&queue, 50, since + 7);
    CHECK(queue.has_gap && queue.durable_through == 50 && backlog_since(&queue) == since + 7);
    backlog_note_checkpoint(&queue, 80, since + 9);
    CHECK_INT(queue.durable_through, 90);
    backlog_free(&queue);
}

TEST_MAIN(TEST(one_push_reaches_every_host_and_is_checked_against_every_world),
          TEST(pushes_through_two_hosts_at_once_all_count), TEST(a_pinned_world_finds_its_revision_on_any_host),
          TEST(a_daemon_brings_its_worlds_and_trees_along),
          TEST(a_daemon_that_clashes_is_refused_by_name_and_loses_nothing), TEST(newer_tables_are_refused),
          TEST(a_push_spares_agents_that_no_checkpoint_has), TEST(a_database_that_cannot_hold_every_name_is_refused),
          TEST(the_rows_of_hosts_that_are_long_dead_go),
          TEST(a_connection_commits_to_disk_and_does_not_outlast_an_outage), TEST(no_password_is_logged),
          TEST(a_backlog_is_bounded_and_durable_only_without_a_gap))
