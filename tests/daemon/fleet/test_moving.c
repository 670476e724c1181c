/* A world follows its game from host to host. */
#include "daemon/fleet/pg.h"
#include "tests/daemon/fleet/hosts.h"

#include <signal.h>

#define SHORT_LEASE "lease_seconds: 0.5"
/* No load on the machine makes this one run out. */
#define LONG_LEASE "lease_seconds: 8"

static bool last_is_durable(copse_world *world)
{
    copse_event_list list = copse_events(world);
    return list.count && list.items[list.count - 1].flags & COPSE_FLAG_DURABLE;
}

static copse_client *connect_to_both(const host *first, const host *second)
{
    copse_client *client;
    const char *endpoints = formatted("%s, %s", first->endpoint, second->endpoint);
    REQUIRE(try_connect((copse_client_def){.endpoint = endpoints, .timeout_ms = 60000}, &client) == COPSE_OK);
    return client;
}

static void a_world_is_whole_on_another_host_after_a_clean_leave(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", LONG_LEASE), b = host_start("b", LONG_LEASE);
    copse_world *world = start_boss(a.client), *refused;
    MUST(world, copse_finish(world, copse_find_actor(world, 1), slay(world), COPSE_SUCCESS));
    tick(world);
    CHECK_FAILS(b.client, try_attach(b.client, (copse_world_def){0}, &refused), COPSE_ERR_CONFLICT,
                formatted("world \"w\" is driven on host \"a\" (%s)", a.endpoint));
    CHECK_CONTAINS(daemon_cli(b.daemon, "agent show w boss").err, "is driven on host \"a\"");
    CHECK_CONTAINS(daemon_cli(b.daemon, "fleet worlds").out, "driven  a");
    CHECK_CONTAINS(daemon_cli(b.daemon, "world list").out, "on a");
    CHECK_CONTAINS(daemon_cli(b.daemon, "fleet hosts").out, "b (this)");
    MUST(world, copse_set_int(world, copse_find_actor(world, 1), name(world, "Health"), 7));
    CHECK_INT(copse_detach(world), COPSE_OK);
    CHECK_TEXT(
        fleet_sql("SELECT world, actor_id, actor_name, tag, round(seconds_left), scope FROM copse.tag_cooldowns"),
        "w|1|boss|Loot|86400|actor");

    world = attach(b.client, (copse_world_def){0});
    CHECK_INT(info(world).tick, 3);
    CHECK(key(world, copse_find_actor(world, 1), "Health").integer == 7);
    CHECK(cooldown(world, copse_find_actor(world, 1), "Loot") > 86399);
    CHECK(!strstr(tick(world), "Pay"));
}

static void a_durable_start_outlives_its_host(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", SHORT_LEASE), b = host_start("b", "");
    copse_world *world = start_boss(a.client);
    slay(world);
    CHECK(last_is_durable(world));
    host_destroy(&a);
    await_reply(b.client, "fleet.worlds", NULL, "lapsed");
    CHECK_CONTAINS(daemon_cli(b.daemon, "world show w").err, "on host \"a\"");
    CHECK_TEXT(events(attach(b.client, (copse_world_def){0})), "1 start Pay resumed");
    await_reply(b.client, "log", NULL, "take_over");
}

static void a_game_with_two_endpoints_loses_nothing_that_the_database_lacks(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", SHORT_LEASE), b = host_start("b", SHORT_LEASE);
    copse_client *client = connect_to_both(&a, &b);
    copse_world *world = start_boss(client), *writer = attach(client, (copse_world_def){.role = COPSE_WRITER});
    copse_actor boss = copse_find_actor(world, 1);
    postgres_stop(primary, SIGQUIT);
    uint64_t run = slay(world);
    CHECK(!last_is_durable(world));
    copse_name late = name(world, "Late");
    MUST(world, copse_set_cooldown(world, boss, late, 50, false));
    tick(world);
    CHECK_FAILS(client, copse_sync(world, true), COPSE_ERR_STORAGE, "the fleet's database");
    CHECK_INT(daemon_cli(a.daemon, "status").status, 1);
    shell_result listed = daemon_cli(a.daemon, "world list");
    CHECK_CONTAINS(listed.out, "loaded");
    CHECK_CONTAINS(listed.err, "only this host's worlds");
    host_destroy(&a);
    REQUIRE(postgres_start(primary, false));

    MUST(world, copse_finish(world, boss, run, COPSE_SUCCESS));
    CHECK_CONTAINS(tick_once_back(world), "1 finish Pay success");
    CHECK_INT(info(world).tick, 4);
    CHECK(name(world, "Late") == late && cooldown(world, boss, "Late") > 49);

    /* A writer's submit is in the database when it returns. */
    copse_status status;
    ONCE_BACK(status, copse_refresh(writer));
    MUST(writer, copse_set_int(writer, boss, name(writer, "Health"), 9));
    MUST(writer, copse_submit(writer));
    daemon_start_again(a.daemon);
    host_destroy(&b);
    tick_once_back(world);
    CHECK(key(world, boss, "Health").integer == 9);
}

static void a_stop_hands_every_world_back(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", "lease_seconds: 3600"), b = host_start("b", "");
    copse_world *world = start_boss(connect_to_both(&a, &b));
    attach(a.client, (copse_world_def){.name = "other"});
    CHECK_INT(daemon_stop(a.daemon, SIGTERM), 0);
    CHECK_TEXT(fleet_sql("SELECT name, owner FROM copse.worlds ORDER BY name"), "other|;w|");
    CHECK_TEXT(fleet_sql("SELECT name FROM copse.hosts"), "b");
    CHECK_TEXT(tick_once_back(world), "");
    CHECK_INT(info(world).tick, 2);
}

static void a_host_that_restarts_keeps_its_worlds(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", "lease_seconds: 3600");
    copse_world *world = start_boss(a.client);
    postgres_stop(primary, SIGINT);
    slay(world);
    CHECK_INT(daemon_stop(a.daemon, SIGTERM), 1);
    CHECK_CONTAINS(try_to_join(a.daemon->folder).err, "the fleet's database");
    REQUIRE(postgres_start(primary, false));
    daemon_start_again(a.daemon);
    await_sql("SELECT tick FROM copse.worlds", "2");
    CHECK_TEXT(tick_once_back(world), "");
    daemon_stop(a.daemon, SIGKILL);
    daemon_start_again(a.daemon);
    tick_once_back(world);
    CHECK_INT(info(world).tick, 4);
}

static void a_host_that_wakes_after_its_lease_sets_its_copy_aside(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", SHORT_LEASE), b = host_start("b", "");
    copse_world *old = start_boss(a.client);
    MUST(old, copse_sync(old, true));
    daemon_freeze(a.daemon);
    copse_world *world = attach(b.client, (copse_world_def){0});
    slay(world);
    MUST(world, copse_sync(world, true));
    kill(a.daemon->pid, SIGCONT);
    copse_tick(old, TICK);
    CHECK(copse_sync(old, true) != COPSE_OK);
    await_reply(a.client, "log", NULL, "set_aside");
    CHECK_FAILS(a.client, copse_tick(old, TICK), COPSE_ERR_SESSION_ENDED, "another host has taken the world");
    CHECK_TEXT(fleet_sql("SELECT tick, hosts.name FROM copse.worlds JOIN copse.hosts ON hosts.id = owner"), "2|b");
    CHECK_INT(daemon_cli(a.daemon, "world import kept %s/aside-*.world", a.daemon->folder).status, 0);
    CHECK_CONTAINS(daemon_cli(a.daemon, "agent show kept boss").out, "in Idle");
}

static void an_attach_that_has_given_up_takes_nothing_and_holds_up_no_stop(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", "lease_seconds: 3600"), b = host_start("b", "");
    copse_world *world = start_boss(a.client), *refused;
    daemon_freeze(a.daemon);
    copse_set_timeout(b.client, 200);
    for (copse_transport way = COPSE_TRANSPORT_SHM; way <= COPSE_TRANSPORT_SOCKET; way++) {
        CHECK_INT(try_attach(b.client, (copse_world_def){.transport = way}, &refused), COPSE_ERR_TIMEOUT);
        /* This has to wait until the world's thread has left the attach. */
        CHECK_CONTAINS(daemon_cli(b.daemon, "world show w").err, "on host \"a\"");
    }
    /* Unlike an attach, this goes on after its client has left. */
    CHECK_INT(shell("timeout 0.3 copse --endpoint %s world remove w", b.daemon->folder).status, 124);
    CHECK_INT(daemon_stop(b.daemon, SIGTERM), 0);
    kill(a.daemon->pid, SIGCONT);
    MUST(world, copse_sync(world, true));
}

static void a_host_that_froze_in_the_middle_of_a_write_holds_nothing_up(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", SHORT_LEASE), b = host_start("b", "");
    copse_world *world = start_boss(a.client);
    attach(a.client, (copse_world_def){.role = COPSE_READER});
    copse_detach(world);
    daemon_freeze(a.daemon);
    pg frozen = {.uri = fleet_uri(), .application = fleet_sql("SELECT 'copsed ' || owner FROM copse.worlds")};
    pg_script(&frozen, "BEGIN; UPDATE copse.worlds SET tick = 99");
    CHECK_INT(info(attach(b.client, (copse_world_def){0})).tick, 1);
    CHECK(!pg_finish(&frozen, NULL));
    pg_close(&frozen);
}

static void a_game_passes_over_a_host_that_cannot_use_the_database(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", ""), b = host_start("b", "");
    fleet_sql(formatted("ALTER TABLE copse.worlds ADD CHECK (owner != %s)",
                        fleet_sql("SELECT id FROM copse.hosts WHERE name = 'a'")));
    attach(connect_to_both(&a, &b), (copse_world_def){0});
    CHECK_TEXT(fleet_sql("SELECT hosts.name FROM copse.worlds JOIN copse.hosts ON hosts.id = owner"), "b");
}

static void take_snapshot(const host *of)
{
    daemon_freeze(of->daemon);
    REQUIRE(shell("cp -a %s %s.then", of->daemon->folder, of->daemon->folder).status == 0);
    kill(of->daemon->pid, SIGCONT);
}

static void go_back_to_snapshot(const host *of)
{
    host_destroy(of);
    REQUIRE(shell("mv %s.then %s", of->daemon->folder, of->daemon->folder).status == 0);
    daemon_start_again(of->daemon);
}

static void a_folder_from_a_snapshot_undoes_nothing(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", "checkpoint_seconds: 3600");
    copse_world *world = start_boss(a.client);
    take_snapshot(&a);
    slay(world);
    CHECK(last_is_durable(world));
    go_back_to_snapshot(&a);
    CHECK_TEXT(tick_once_back(world), "");
    CHECK_INT(info(world).tick, 3);

    take_snapshot(&a);
    tick(world);
    MUST(world, copse_sync(world, true));
    go_back_to_snapshot(&a);
    CHECK_TEXT(tick_once_back(world), "");
    CHECK_INT(info(world).tick, 5);
}

static void a_daemon_on_a_copy_of_a_folder_is_another_host(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", "lease_seconds: 2"), b = host_start("b", "");
    copse_world *world = start_boss(a.client);
    daemon_stop(b.daemon, SIGTERM);
    REQUIRE(shell("cp %s/fleet %s", a.daemon->folder, b.daemon->folder).status == 0);
    daemon_start_again(b.daemon);
    CHECK_TEXT(fleet_sql("SELECT name FROM copse.hosts ORDER BY name"), "a;b");
    CHECK_CONTAINS(daemon_cli(b.daemon, "world show w").err, "on host \"a\"");
    tick(world);
    MUST(world, copse_sync(world, true));
}

static void a_world_whose_driver_has_not_come_back_is_not_driven(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", LONG_LEASE), b = host_start("b", LONG_LEASE);
    start_boss(a.client);
    daemon_stop(a.daemon, SIGTERM);
    daemon_start_again(a.daemon);
    copse_world *writer = attach(a.client, (copse_world_def){.role = COPSE_WRITER});
    MUST(writer, copse_set_int(writer, copse_find_actor(writer, 1), name(writer, "Health"), 9));
    MUST(writer, copse_sync(writer, true));
    CHECK_INT(info(attach(b.client, (copse_world_def){0})).tick, 1);
}

static void a_reader_gives_way_to_a_driver_on_another_host(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", LONG_LEASE), b = host_start("b", LONG_LEASE);
    copse_detach(start_boss(a.client));
    copse_world *onlooker = attach(a.client, (copse_world_def){.role = COPSE_READER});
    CHECK_INT(info(attach(b.client, (copse_world_def){0})).tick, 1);
    CHECK_FAILS(a.client, copse_refresh(onlooker), COPSE_ERR_SESSION_ENDED, "a driver has attached on another host");
}

static void commands_work_on_a_free_world_from_any_host(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", LONG_LEASE), b = host_start("b", LONG_LEASE);
    copse_detach(start_boss(a.client));
    await_sql("SELECT owner FROM copse.worlds", "");
    CHECK_INT(daemon_cli(b.daemon, "cooldown set w boss \"O'Hara\" 60").status, 0);
    CHECK_TEXT(fleet_sql("SELECT tag, seconds_left FROM copse.tag_cooldowns"), "O'Hara|60");
    CHECK_INT(daemon_cli(b.daemon, "world export w %s/w.world", scratch_folder()).status, 0);
    CHECK_INT(daemon_cli(b.daemon, "cooldown clear w boss").status, 0);
    CHECK_INT(daemon_cli(a.daemon, "world import copy %s/w.world", scratch_folder()).status, 0);
    CHECK_TEXT(fleet_sql("SELECT world FROM copse.tag_cooldowns"), "copy");
    CHECK_INT(daemon_cli(a.daemon, "world remove w").status, 0);
    await_sql("SELECT name, owner FROM copse.worlds", "copy|");
    CHECK_CONTAINS(daemon_cli(b.daemon, "world import copy %s/w.world", scratch_folder()).err, "already");
    CHECK_CONTAINS(daemon_cli(b.daemon, "world show w").err, "there is no world \"w\"");
    CHECK_CONTAINS(daemon_cli(b.daemon, "world remove w").err, "there is no world \"w\"");
}

static void a_damaged_world_is_refused_until_it_is_replaced(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", "");
    copse_world *world = start_boss(a.client);
    MUST(world, copse_set_cooldown(world, copse_find_actor(world, 1), name(world, "Loot"), 60, false));
    copse_detach(world);
    await_sql("SELECT owner FROM copse.worlds", "");
    fleet_sql("UPDATE copse.cooldowns SET ends = ends - 1");
    CHECK_FAILS(a.client, try_attach(a.client, (copse_world_def){0}, &world), COPSE_ERR_DAMAGED,
                "world \"w\" is damaged in the fleet's database");
    CHECK_INT(daemon_cli(a.daemon, "status").status, 1);
    copse_detach(attach(a.client, (copse_world_def){.start = COPSE_START_FRESH}));
    await_sql("SELECT owner FROM copse.worlds", "");
    CHECK_INT(info(attach(a.client, (copse_world_def){0})).actors, 0);
    CHECK_INT(daemon_cli(a.daemon, "status").status, 0);
}

static void only_what_has_changed_is_sent(void)
{
    if (!fleet_begin())
        return;
    host a = host_start("a", "");
    copse_world *world = start_boss(a.client);
    for (uint64_t id = 2; id < 3000; id++)
        MUST(world, copse_set_cooldown(world, spawn(world, id, "boss", NULL), name(world, "Loot"), 60, false));
    tick(world);
    tick(world);
    MUST(world, copse_sync(world, true));
    const char *before = fleet_sql("SELECT txid_current()");
    MUST(world, copse_set_cooldown(world, copse_find_actor(world, 7), name(world, "Loot"), 90, false));
    tick(world);
    MUST(world, copse_sync(world, true));
    CHECK_TEXT(fleet_sql(formatted("SELECT actor_id FROM copse.cooldowns WHERE xmin::text::bigint > %s", before)), "7");
    CHECK_TEXT(fleet_sql(formatted("SELECT count(*) > 12, count(*) FILTER (WHERE xmin::text::bigint > %s) <= 2 "
                                   "FROM copse.pages",
                                   before)),
               "t|t");
    CHECK_TEXT(fleet_sql("SELECT count(*) FROM copse.cooldowns"), "2998");
    CHECK_CONTAINS(daemon_cli(a.daemon, "metrics").out, "copse_world_fleet_lag_seconds{world=\"w\"} 0\n");
}

TEST_MAIN(TEST(a_world_is_whole_on_another_host_after_a_clean_leave), TEST(a_durable_start_outlives_its_host),
          TEST(a_game_with_two_endpoints_loses_nothing_that_the_database_lacks), TEST(a_stop_hands_every_world_back),
          TEST(a_host_that_restarts_keeps_its_worlds), TEST(a_host_that_wakes_after_its_lease_sets_its_copy_aside),
          TEST(an_attach_that_has_given_up_takes_nothing_and_holds_up_no_stop),
          TEST(a_host_that_froze_in_the_middle_of_a_write_holds_nothing_up),
          TEST(a_game_passes_over_a_host_that_cannot_use_the_database), TEST(a_folder_from_a_snapshot_undoes_nothing),
          TEST(a_daemon_on_a_copy_of_a_folder_is_another_host),
          TEST(a_world_whose_driver_has_not_come_back_is_not_driven),
          TEST(a_reader_gives_way_to_a_driver_on_another_host), TEST(commands_work_on_a_free_world_from_any_host),
          TEST(a_damaged_world_is_refused_until_it_is_replaced), TEST(only_what_has_changed_is_sent))
