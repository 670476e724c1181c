/* What outlives games and daemons. */
#include "tests/support/game.h"

#include <signal.h>
#include <sqlite3.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

static const char WORLD[] = "{\"world\":\"w\"}";

/* Guard 1, "bob", who is chasing actor 2 and may not shout for a minute. */
static game start_chase(const char *settings, copse_world_def def)
{
    game playing = game_start(settings, def);
    copse_world *world = playing.world;
    copse_actor guard = spawn(world, 1, "guard", "bob");
    MUST(world, copse_set_actor(world, guard, name(world, "Enemy"), spawn(world, 2, NULL, NULL)));
    MUST(world, copse_set_cooldown(world, guard, name(world, "Shout"), 60, false));
    CHECK_TEXT(tick(world), "1 start Chase");
    return playing;
}

/* Runs a statement on the daemon's file, and gives the first value of its first row. */
static const char *sql(const test_daemon *daemon, const char *statement)
{
    sqlite3 *file = NULL;
    sqlite3_stmt *query = NULL;
    sqlite3_open_v2(formatted("%s/copse.db", daemon->folder), &file, SQLITE_OPEN_READWRITE, NULL);
    sqlite3_busy_timeout(file, 5000);
    CHECK_INT(sqlite3_prepare_v2(file, statement, -1, &query, NULL), SQLITE_OK);
    const char *value = sqlite3_step(query) == SQLITE_ROW ? formatted("%s", sqlite3_column_text(query, 0)) : "";
    sqlite3_finalize(query);
    sqlite3_close(file);
    return value;
}

OVER_BOTH(a_world_resumes_at_its_last_sync_without_its_journal)
{
    copse_world_def def = {.transport = transport};
    game playing = start_chase(NULL, def);
    copse_actor guard = copse_find_actor(playing.world, 1);
    copse_name enemy = name(playing.world, "Enemy");
    uint64_t run = run_of(playing.world, guard);
    CHECK(info(playing.world).created);
    MUST(playing.world, copse_sync(playing.world, true));
    CHECK_INT(info(playing.world).saved_tick, 1);
    MUST(playing.world, copse_remove_actor(playing.world, guard, false));
    tick(playing.world);

    game_restart_at_checkpoint(&playing, def);
    copse_world *world = playing.world;
    CHECK(info(world).tick == 1 && !info(world).created && name(world, "Enemy") == enemy);
    CHECK_TEXT(events(world), "1 start Chase resumed");
    CHECK(run_of(world, guard) == run && key(world, guard, "Enemy").is_set && cooldown(world, guard, "shout") == 60);
    MUST(world, copse_finish(world, guard, run, COPSE_SUCCESS));
    CHECK_TEXT(tick(world), "1 finish Chase success; 1 done selector success");
}

static void a_stop_and_the_passing_of_time_save_a_world_too(void)
{
    game playing = start_chase("checkpoint_seconds: 0.1", (copse_world_def){0});
    for (int tries = 0; tries < 2000 && strcmp(sql(playing.daemon, "SELECT tick FROM worlds"), "1") != 0; tries++)
        usleep(5000);
    CHECK_TEXT(sql(playing.daemon, "SELECT actor_name || tag || seconds_left FROM tag_cooldowns"), "bobShout60.0");
    tick(playing.world);
    game_restart(&playing, SIGTERM, (copse_world_def){0});
    CHECK_INT(info(playing.world).tick, 2);
}

static void a_game_that_outlived_its_daemon_reconciles_its_actors(void)
{
    game playing = start_chase(NULL, (copse_world_def){0});
    MUST(playing.world, copse_sync(playing.world, true));
    MUST(playing.world, copse_remove_actor(playing.world, copse_find_actor(playing.world, 2), true));
    copse_actor late = spawn(playing.world, 3, "guard", NULL), handles[2];
    tick(playing.world);
    uint64_t lost_run = run_of(playing.world, late);

    game_restart_at_checkpoint(&playing, (copse_world_def){0});
    copse_world *world = playing.world;
    MUST(world, copse_reconcile(world, (uint64_t[]){3, 1}, 2, handles));
    CHECK(!handles[0].generation && handles[1].generation);
    late = spawn(world, 3, "guard", NULL);
    CHECK_TEXT(tick(world), "1 abort Chase; 1 finish Chase aborted; 1 start Idle; 3 start Idle");
    MUST(world, copse_finish(world, late, lost_run, COPSE_SUCCESS));
    CHECK_TEXT(tick(world), "");
}

static void a_driver_may_restart_the_agents_or_start_fresh(void)
{
    game playing = start_chase(NULL, (copse_world_def){.unit = COPSE_UNIT_M});
    copse_client *client = playing.client;
    copse_actor guard = copse_find_actor(playing.world, 1);
    copse_world *world;
    CHECK_INT(copse_detach(playing.world), COPSE_OK);
    CHECK_FAILS(client, try_attach(client, (copse_world_def){.up = COPSE_UP_Y}, &world), COPSE_ERR_CONFLICT, "fresh");
    world = attach(client, (copse_world_def){.start = COPSE_RESTART_AGENTS});
    CHECK_TEXT(events(world), "");
    CHECK(key(world, guard, "Enemy").is_set && cooldown(world, guard, "Shout") == 60);
    /* Leaving the chase has started its cooldown. */
    CHECK_TEXT(tick(world), "1 start Idle");

    copse_world *onlooker = attach(client, (copse_world_def){.role = COPSE_READER});
    world = attach(client, (copse_world_def){.start = COPSE_START_FRESH, .up = COPSE_UP_Y, .take_over = true});
    CHECK(info(world).created && info(world).tick == 0 && info(world).slot_count == 0);
    CHECK(info(world).up == COPSE_UP_Y && info(world).unit == COPSE_UNIT_M);
    CHECK_FAILS(client, copse_refresh(onlooker), COPSE_ERR_SESSION_ENDED, "afresh");
    MUST(world, copse_sync(world, true));
    CHECK_TEXT(sql(playing.daemon, "SELECT count(*) FROM cooldowns"), "0");
}

static void a_world_may_keep_only_cooldowns_or_nothing(void)
{
    game playing = start_chase(NULL, (copse_world_def){.persist = COPSE_PERSIST_COOLDOWNS});
    game_restart(&playing, SIGTERM, (copse_world_def){0});
    CHECK(info(playing.world).actors == 0 && info(playing.world).time == TICK);
    CHECK_CONTAINS(ask(playing.client, "cooldown.list", "{\"world\":\"w\",\"actor\":\"bob\"}"), "Shout");
    CHECK(cooldown(playing.world, spawn(playing.world, 1, NULL, NULL), "Shout") == 60);
    game_restart(&playing, SIGTERM, (copse_world_def){.persist = COPSE_PERSIST_NONE});
    ask(playing.client, "cooldown.set", "{\"world\":\"w\",\"actor\":\"5\",\"tag\":\"Nap\",\"seconds\":1}");
    MUST(playing.world, copse_sync(playing.world, true));
    CHECK_INT(copse_detach(playing.world), COPSE_OK);
    await_reply(playing.client, "world.list", NULL, "{\"worlds\":[]}");
}

static void time_offline_is_taken_off_cooldowns_once(void)
{
    game playing = start_chase(NULL, (copse_world_def){.offline = COPSE_OFFLINE_ELAPSE});
    copse_actor guard = copse_find_actor(playing.world, 1);
    CHECK_INT(copse_detach(playing.world), COPSE_OK);
    usleep(300000);
    ask(playing.client, "cooldown.set", "{\"world\":\"w\",\"actor\":\"bob\",\"tag\":\"Later\",\"seconds\":60}");
    playing.world = attach(playing.client, (copse_world_def){0});
    double left = cooldown(playing.world, guard, "Shout");
    CHECK(left <= 59.7 && left > 30 && cooldown(playing.world, guard, "Later") >= left + 0.3);
    game_restart(&playing, SIGTERM, (copse_world_def){.offline = COPSE_OFFLINE_FREEZE});
    CHECK(cooldown(playing.world, guard, "Shout") == left);
}

static void queued_inputs_are_part_of_a_checkpoint(void)
{
    game playing = start_chase(NULL, (copse_world_def){0});
    copse_world *writer = attach(playing.client, (copse_world_def){.role = COPSE_WRITER});
    MUST(writer, copse_clear_key(writer, copse_find_actor(writer, 1), name(writer, "Enemy")));
    MUST(writer, copse_submit(writer));
    MUST(writer, copse_sync(writer, true));
    game_restart(&playing, SIGKILL, (copse_world_def){0});
    CHECK_TEXT(tick(playing.world), "1 abort Chase; 1 finish Chase aborted; 1 start Idle");
}

static void an_operators_cooldown_is_durable_and_blocks_its_branch(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_client *client = playing.client;
    copse_actor guard = spawn(playing.world, UINT64_MAX, "guard", "bob");
    tick(playing.world);
    ask(client, "cooldown.set", "{\"world\":\"w\",\"actor\":\"bob\",\"tag\":\"Hunt\",\"seconds\":9}");
    CHECK_TEXT(sql(playing.daemon, "SELECT seconds_left FROM tag_cooldowns"), "9.0");
    game_restart(&playing, SIGKILL, (copse_world_def){0});
    CHECK_TEXT(
        ask(client, "cooldown.list", WORLD),
        "{\"cooldowns\":[{\"actor_id\":\"18446744073709551615\",\"actor\":\"bob\",\"tag\":\"Hunt\",\"seconds\":9.0}],"
        "\"shared\":[]}");
    MUST(playing.world, copse_set_actor(playing.world, guard, name(playing.world, "Enemy"), guard));
    CHECK_TEXT(tick(playing.world), "");
    CHECK_FAILS(client, copse_request(client, "cooldown.clear", "{\"world\":\"w\",\"actor\":\"rob\"}", NULL, NULL),
                COPSE_ERR_NOT_FOUND, "no actor \"rob\"");
    CHECK_TEXT(ask(client, "cooldown.clear", "{\"world\":\"w\",\"actor\":\"18446744073709551615\",\"tag\":\"hunt\"}"),
               "{\"cleared\":1}");
    CHECK_CONTAINS(tick(playing.world), "start Chase");
    CHECK_CONTAINS(sql(playing.daemon, "SELECT group_concat(action) FROM log"), "cooldown.set");
}

static void a_world_ticks_on_while_the_disk_fails(void)
{
    game playing = start_chase(NULL, (copse_world_def){0});
    copse_client *client = playing.client;
    MUST(playing.world, copse_sync(playing.world, true));
    daemon_break_disk(playing.daemon, true);
    CHECK_INT(copse_request(client, "cooldown.clear", "{\"world\":\"w\",\"actor\":\"bob\"}", NULL, NULL),
              COPSE_ERR_STORAGE);
    CHECK_INT(copse_request(client, "world.pin", "{\"world\":\"w\",\"revision\":1}", NULL, NULL), COPSE_ERR_STORAGE);
    spawn(playing.world, 3, "guard", NULL);
    CHECK_TEXT(tick(playing.world), "3 start Idle");
    CHECK_FAILS(client, copse_sync(playing.world, true), COPSE_ERR_STORAGE, "\"w\" could not be saved");
    CHECK_INT(copse_sync(playing.world, false), COPSE_ERR_STORAGE);
    CHECK_INT(copse_detach(playing.world), COPSE_ERR_STORAGE);
    CHECK_CONTAINS(ask(client, "world.list", NULL), "\"loaded\":true");

    daemon_break_disk(playing.daemon, false);
    await_reply(client, "world.list", NULL, "\"loaded\":false");
    playing.world = NULL;
    game_restart(&playing, SIGKILL, (copse_world_def){0});
    CHECK(info(playing.world).agents == 2 && cooldown(playing.world, copse_find_actor(playing.world, 1), "Shout") > 59);
    CHECK_CONTAINS(ask(client, "world.show", WORLD), "\"pinned\":false");

    daemon_break_disk(playing.daemon, true);
    CHECK_INT(daemon_stop(playing.daemon, SIGTERM), 1);
}

static void a_damaged_world_is_named_and_can_be_replaced(void)
{
    game playing = start_chase(NULL, (copse_world_def){0});
    copse_world *world;
    CHECK_INT(daemon_stop(playing.daemon, SIGTERM), 0);
    sql(playing.daemon, "UPDATE pages SET bytes = bytes || x'00' WHERE key = (SELECT max(key) FROM pages)");
    daemon_start_again(playing.daemon);
    CHECK_FAILS(playing.client, try_attach(playing.client, (copse_world_def){0}, &world), COPSE_ERR_DAMAGED, "\"w\"");
    world = attach(playing.client, (copse_world_def){.start = COPSE_START_FRESH});
    CHECK_INT(copse_detach(world), COPSE_OK);
    CHECK_INT(info(attach(playing.client, (copse_world_def){0})).actors, 0);
}

static void a_world_moves_to_another_daemon(void)
{
    game playing = start_chase(NULL, (copse_world_def){0});
    copse_client *there = daemon_connect(daemon_start(NULL), NULL);
    copse_reply exported;
    REQUIRE(copse_request(playing.client, "world.export", WORLD, NULL, &exported) == COPSE_OK);
    copse_bytes cut = {exported.bytes.data, exported.bytes.size - 1};
    CHECK_INT(copse_request(there, "world.import", WORLD, &cut, NULL), COPSE_ERR_DAMAGED);
    CHECK_INT(copse_request(there, "world.import", WORLD, &exported.bytes, NULL), COPSE_OK);
    CHECK_INT(copse_request(there, "world.import", WORLD, &exported.bytes, NULL), COPSE_ERR_CONFLICT);
    CHECK_INT(copse_request(there, "world.import", "{\"world\":\"w\",\"replace\":true}", &exported.bytes, NULL),
              COPSE_OK);
    copse_world *world = attach(there, (copse_world_def){0});
    CHECK_TEXT(events(world), "1 start Chase resumed");
    CHECK_TEXT(tick(world), "");
    CHECK(cooldown(world, copse_find_actor(world, 1), "Shout") == 59.9);
    CHECK_INT(copse_detach(world), COPSE_OK);
    ask(there, "world.remove", WORLD);
    CHECK_TEXT(ask(there, "world.list", NULL), "{\"worlds\":[]}");
    CHECK_INT(copse_request(there, "world.remove", WORLD, NULL, NULL), COPSE_ERR_NOT_FOUND);
}

/* Each mention of the tree's name is changed in turn, under a right checksum. One of them is that of its keys. */
static void an_export_that_contradicts_itself_is_refused(void)
{
    game playing = start_chase(NULL, (copse_world_def){0});
    copse_reply exported;
    REQUIRE(copse_request(playing.client, "world.export", WORLD, NULL, &exported) == COPSE_OK);
    size_t size = exported.bytes.size - sizeof(uint64_t);
    char *bytes = malloc(exported.bytes.size);
    suite_defer(free, bytes);
    memcpy(bytes, exported.bytes.data, size);
    bool blames_keys = false;
    for (char *at = bytes; (at = memmem(at, (size_t)(bytes + size - at), "\5guard", 6)); at++) {
        at[3] = 'o';
        memcpy(bytes + size, &(uint64_t){XXH3_64bits(bytes, size)}, sizeof(uint64_t));
        copse_bytes changed = {bytes, size + sizeof(uint64_t)};
        copse_status status =
            copse_request(playing.client, "world.import", "{\"world\":\"v\",\"replace\":true}", &changed, NULL);
        blames_keys |= status == COPSE_ERR_DAMAGED && strstr(copse_error_text(playing.client), "keys of tree guard");
        at[3] = 'a';
    }
    CHECK(blames_keys);
}

TEST_MAIN(TEST(a_world_resumes_at_its_last_sync_without_its_journal),
          TEST(a_stop_and_the_passing_of_time_save_a_world_too),
          TEST(a_game_that_outlived_its_daemon_reconciles_its_actors),
          TEST(a_driver_may_restart_the_agents_or_start_fresh), TEST(a_world_may_keep_only_cooldowns_or_nothing),
          TEST(time_offline_is_taken_off_cooldowns_once), TEST(queued_inputs_are_part_of_a_checkpoint),
          TEST(an_operators_cooldown_is_durable_and_blocks_its_branch), TEST(a_world_ticks_on_while_the_disk_fails),
          TEST(a_damaged_world_is_named_and_can_be_replaced), TEST(a_world_moves_to_another_daemon),
          TEST(an_export_that_contradicts_itself_is_refused))
