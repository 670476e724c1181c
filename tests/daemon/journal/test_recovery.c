/* What a world holds after a crash, a sync, a detach or a clock that was wrong. */
#include "daemon/journal/journal.h"
#include "daemon/journal/reader.h"
#include "daemon/world/entries.h"
#include "daemon/world/world_meta.h"
#include "tests/support/boss.h"

#include <signal.h>
#include <sqlite3.h>

static const char WORLD[] = "{\"world\":\"w\"}";

static const char *query(const test_daemon *daemon, const char *statement)
{
    return shell("sqlite3 -readonly -cmd '.timeout 9000' %s/copse.db \"%s\"", daemon->folder, statement).out;
}

static void the_database_shows_the_last_tick_as_soon_as_a_new_daemon_is_ready(void)
{
    game playing = start_with_boss((copse_world_def){0});
    copse_world *world = playing.world;
    MUST(world, copse_finish(world, copse_find_actor(world, 1), slay(world), COPSE_SUCCESS));
    tick(world);
    const char *hash = ask(playing.client, "world.hash", WORLD);
    CHECK_TEXT(query(playing.daemon, "SELECT tick FROM worlds"), "0\n");
    crash(&playing);
    CHECK_TEXT(query(playing.daemon, "SELECT tag, seconds_left FROM tag_cooldowns"), "Loot|86400.0\n");
    CHECK_TEXT(ask(playing.client, "world.hash", WORLD), hash);
    CHECK_CONTAINS(daemon_cli(playing.daemon, "log").out, "from tick 0 to tick 3");
    tick_once_back(world);
    CHECK(strcmp(strstr(ask(playing.client, "world.hash", WORLD), "hash"), strstr(hash, "hash")) != 0);
    CHECK(copse_detach(world) == COPSE_OK && daemon_stop(playing.daemon, SIGTERM) == 0);
    CHECK_TEXT(shell("ls %s | grep journal", playing.daemon->folder).out, "");
}

static void answer_true(void *context, copse_world *world, const copse_question *questions, size_t count, bool *answers)
{
    (void)context, (void)world, (void)questions;
    memset(answers, true, count);
}

static void an_observed_check_that_stays_true_is_replayed_from_a_checkpoint(void)
{
    game playing = game_start(NULL, (copse_world_def){.check = answer_true});
    must_push(playing.client, "{tree: t, root: {type: selector, children: [{type: action, action: Work,\n"
                              "  decorators: [{type: custom, condition: Calm, aborts: self}]}]}}");
    spawn(playing.world, 1, "t", NULL);
    CHECK_TEXT(tick(playing.world), "1 start Work");
    tick(playing.world);
    MUST(playing.world, copse_sync(playing.world, true));
    CHECK_TEXT(tick(playing.world), "");
    crash(&playing);
    CHECK_CONTAINS(daemon_cli(playing.daemon, "log").out, "from tick 2 to tick 3");
}

static uint16_t flags_of_last_event(copse_world *world)
{
    return copse_events(world).items[copse_events(world).count - 1].flags;
}

static void a_durable_action_is_in_the_synced_log_before_its_start_is_heard(void)
{
    game playing = start_with_boss((copse_world_def){0});
    slay(playing.world);
    daemon_stop(playing.daemon, SIGKILL);
    CHECK_INT(flags_of_last_event(playing.world), COPSE_FLAG_DURABLE);
    shell("rm %s/journal-*.stage", playing.daemon->folder); /* A power cut may take these. */
    daemon_start_again(playing.daemon);
    CHECK_TEXT(tick_once_back(playing.world), "");
    CHECK_INT(info(playing.world).tick, 3);

    game failing = start_with_boss((copse_world_def){0});
    daemon_break_disk(failing.daemon, true);
    slay(failing.world);
    CHECK_INT(flags_of_last_event(failing.world), 0);
    CHECK_INT(daemon_cli(failing.daemon, "status").status, 1);
}

static void a_durable_action_lasts_although_the_journals_files_were_taken(void)
{
    static const char *const mishaps[] = {"rm journal-*", "rm journal-*.log", "truncate -s 0 journal-*.log"};
    for (size_t i = 0; i < COUNT_OF(mishaps); i++) {
        game playing = start_with_boss((copse_world_def){0});
        slay(playing.world);
        REQUIRE(shell("cd %s && %s", playing.daemon->folder, mishaps[i]).status == 0);
        copse_actor second = spawn(playing.world, 2, "boss", NULL);
        MUST(playing.world, copse_set_bool(playing.world, second, name(playing.world, "Dead"), true));
        CHECK_TEXT(tick(playing.world), "2 start Pay");
        CHECK_INT(flags_of_last_event(playing.world), COPSE_FLAG_DURABLE);
        daemon_stop(playing.daemon, SIGKILL);
        shell("rm -f %s/journal-*.stage", playing.daemon->folder); /* A power cut may take these. */
        daemon_start_again(playing.daemon);
        CHECK_TEXT(query(playing.daemon, "SELECT tick FROM worlds"), "3\n");
    }
}

static void write_without_a_tick(copse_world *world)
{
    copse_actor boss = copse_find_actor(world, 1);
    uint64_t pay = slay(world);
    MUST(world, copse_set_cooldown(world, boss, name(world, "Roar"), 10, true));
    MUST(world, copse_set_int(world, boss, name(world, "Health"), 7));
    MUST(world, copse_finish(world, boss, pay, COPSE_SUCCESS));
    copse_actor late = spawn(world, 2, "boss", NULL);
    MUST(world, copse_set_bool(world, late, name(world, "Dead"), true));
}

static void check_written(copse_world *world)
{
    copse_actor boss = copse_find_actor(world, 1);
    CHECK_TEXT(events(world), "");
    CHECK(info(world).tick == 2 && cooldown(world, boss, "Roar") == 10 && key(world, boss, "Health").integer == 7);
    CHECK_CONTAINS(tick(world), "2 start Pay");
    CHECK(cooldown(world, boss, "Loot") > 86399);
}

OVER_BOTH(a_detach_and_a_sync_cover_what_was_written_since_the_last_tick)
{
    copse_world_def def = {.transport = transport};
    game left = start_with_boss(def);
    write_without_a_tick(left.world);
    CHECK_INT(copse_detach(left.world), COPSE_OK);
    check_written(attach(left.client, def));

    game killed = start_with_boss(def);
    write_without_a_tick(killed.world);
    MUST(killed.world, copse_sync(killed.world, true));
    game_restart_at_checkpoint(&killed, def);
    check_written(killed.world);

    /* For a game that goes on, the sync changes nothing. */
    game goes_on = start_with_boss(def);
    write_without_a_tick(goes_on.world);
    MUST(goes_on.world, copse_sync(goes_on.world, true));
    CHECK_CONTAINS(tick(goes_on.world), "1 finish Pay success");
    CHECK_INT(copse_detach(goes_on.world), COPSE_OK);
    copse_world *world = attach(goes_on.client, def);
    CHECK(cooldown(world, copse_find_actor(world, 1), "Roar") == 10);
}

static void a_writers_sync_and_detach_submit(void)
{
    game playing = start_with_boss((copse_world_def){0});
    copse_world *writer = attach(playing.client, (copse_world_def){.role = COPSE_WRITER});
    copse_actor boss = copse_find_actor(writer, 1);
    MUST(writer, copse_set_cooldown(writer, boss, name(writer, "Roar"), 1, true));
    MUST(writer, copse_sync(writer, true));
    MUST(writer, copse_set_cooldown(writer, boss, name(writer, "Roar"), 10, true));
    CHECK_INT(copse_detach(writer), COPSE_OK);
    crash(&playing);
    tick_once_back(playing.world);
    CHECK(cooldown(playing.world, boss, "Roar") == 11);
}

/* The driver leaves in the middle of the payout, in each way that it can. */
static void a_world_of_cooldowns_loses_none_and_keeps_no_actor(void)
{
    enum { DETACHES, DIES_WITH_DAEMON, RESUMES_FIRST, IS_WATCHED, WAYS };
    copse_world_def def = {.persist = COPSE_PERSIST_COOLDOWNS};
    for (int way = 0; way < WAYS; way++) {
        game playing = start_with_boss(def);
        slay(playing.world);
        if (way == IS_WATCHED)
            attach(playing.client, (copse_world_def){.role = COPSE_READER});
        if (way == DIES_WITH_DAEMON || way == RESUMES_FIRST)
            crash(&playing);
        if (way == RESUMES_FIRST)
            CHECK(!*tick_once_back(playing.world) && info(playing.world).agents == 1);
        if (way != DIES_WITH_DAEMON)
            CHECK_INT(copse_detach(playing.world), COPSE_OK);
        copse_world *world = attach(playing.client, def);
        CHECK(info(world).actors == 0 && info(world).slot_count == (way == IS_WATCHED));
        copse_actor boss = spawn(world, 1, "boss", NULL);
        MUST(world, copse_set_bool(world, boss, name(world, "Dead"), true));
        CHECK_TEXT(tick(world), "1 start Idle");
        crash(&playing);
        CHECK_TEXT(tick_once_back(world), "");
    }
}

static void a_run_from_another_copy_of_the_world_finishes_nothing(void)
{
    game first = start_with_boss((copse_world_def){0}), second = start_with_boss((copse_world_def){0});
    uint64_t foreign = slay(first.world);
    slay(second.world);
    MUST(second.world, copse_finish(second.world, copse_find_actor(second.world, 1), foreign, COPSE_SUCCESS));
    CHECK_TEXT(tick(second.world), "");
}

static void thirty_ticks_of_a_thirtieth_make_a_second(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    must_push(
        playing.client,
        "{tree: nap, root: {type: sequence, children: [{type: wait, duration: 1}, {type: action, action: Wake}]}}");
    spawn(playing.world, 1, "nap", NULL);
    int woke_in_thirtieths = 0, woke_in_tenths = 0;
    for (int i = 1; i <= 90; i++) {
        if (i == 14)
            game_restart(&playing, SIGKILL, (copse_world_def){0});
        MUST(playing.world, copse_tick(playing.world, 1.0 / 30));
        woke_in_thirtieths = *events(playing.world) ? i : woke_in_thirtieths;
    }
    CHECK(info(playing.world).time == 3);
    spawn(playing.world, 2, "nap", NULL);
    for (int i = 1; i <= 20; i++)
        woke_in_tenths = *tick(playing.world) ? i : woke_in_tenths;
    /* Both start alike, so they differ by just the ticks that a second takes. */
    CHECK_INT(woke_in_thirtieths - 30, woke_in_tenths - 10);
}

static journal_mark stored_mark(const test_daemon *daemon)
{
    sqlite3 *file = NULL;
    sqlite3_stmt *row = NULL;
    world_meta meta;
    sqlite3_open_v2(formatted("%s/copse.db", daemon->folder), &file, SQLITE_OPEN_READONLY, NULL);
    sqlite3_prepare_v2(file, "SELECT extra FROM worlds", -1, &row, NULL);
    bool read = sqlite3_step(row) == SQLITE_ROW &&
                meta_read((span){sqlite3_column_blob(row, 0), (size_t)sqlite3_column_bytes(row, 0)}, &meta, NULL);
    sqlite3_finalize(row);
    sqlite3_close(file);
    REQUIRE(read);
    return meta.mark;
}

typedef struct forgery {
    struct journal *copy;
    int ends_left;
} forgery;

static bool copy_with_another_digest(void *context, const journal_entry *entry)
{
    forgery *making = context;
    journal_entry copy = *entry;
    if (entry->kind == ENTRY_TICK_END && --making->ends_left == 0)
        copy.head = span_of("not this");
    journal_append(making->copy, &copy);
    return true;
}

static void ignore(void *context)
{
    (void)context;
}

/* As if the release that wrote the journal had decided otherwise in tick 3. */
static void a_replay_stops_before_a_tick_that_comes_out_otherwise_and_says_so(void)
{
    game playing = start_with_boss((copse_world_def){0});
    const char *folder = playing.daemon->folder, *elsewhere = formatted("%s/copy", scratch_folder());
    for (int health = 2; health <= 4; health++) {
        MUST(playing.world,
             copse_set_int(playing.world, copse_find_actor(playing.world, 1), name(playing.world, "Health"), health));
        tick(playing.world);
    }
    daemon_stop(playing.daemon, SIGKILL);
    journal_reading reading = {.mark = stored_mark(playing.daemon)};
    shell("mkdir %s", elsewhere);
    forgery making = {
        journal_open(
            &(journal_def){elsewhere, "w", false, reading.mark.sequence, reading.mark, false, .notify = ignore}, NULL),
        3};
    REQUIRE(making.copy && journal_read(folder, "w", &reading, copy_with_another_digest, &making, NULL));
    journal_close(making.copy);
    shell("rm %s/journal-* && mv %s/* %s", folder, elsewhere, folder);

    daemon_start_again(playing.daemon);
    shell_result status = daemon_cli(playing.daemon, "status");
    CHECK_INT(status.status, 1);
    CHECK_CONTAINS(status.err,
                   "is back at tick 2, short of the end of its journal: tick 3 does not come out as it did");
    copse_world *world = attach(daemon_connect(playing.daemon, NULL), (copse_world_def){0});
    CHECK(info(world).tick == 2 && key(world, copse_find_actor(world, 1), "Health").integer == 2);
    CHECK_CONTAINS(shell("ls %s", folder).out, ".aside");
}

static void a_replay_uses_the_limits_that_its_ticks_had(void)
{
    game playing = game_start("{checkpoint_seconds: 3600, limits: {actors: 9}}", (copse_world_def){0});
    copse_actor last = {0};
    for (uint64_t id = 1; id <= 5; id++)
        last = spawn(playing.world, id, "guard", NULL);
    tick(playing.world);
    MUST(playing.world, copse_remove_actor(playing.world, last, true));
    tick(playing.world);
    shell("echo 'limits: {actors: 4}' >%s", playing.daemon->settings_file);
    crash(&playing);
    CHECK_TEXT(query(playing.daemon, "SELECT tick, agents FROM worlds"), "2|4\n");
}

/* Starts a daemon whose real time is off by that much, and attaches and detaches. */
static double loot_left_with_clock_at(const test_daemon *daemon, const char *offset)
{
    const char *program = scratch_file(
        "copsed",
        formatted("#!/bin/sh\nFAKETIME='%s' DONT_FAKE_MONOTONIC=1 "
                  "LD_PRELOAD=$(echo /usr/lib/*/faketime/libfaketimeMT.so.1) exec $COPSE_BUILD/bin/copsed \"$@\"\n",
                  offset));
    shell("chmod +x %s", program);
    copse_client *client;
    copse_connect(&(copse_client_def){sizeof(copse_client_def), .endpoint = daemon->folder, .private_daemon = true,
                                      .daemon_path = program},
                  &client);
    CHECK_TEXT(copse_error_text(client), "");
    copse_world *world = attach(client, (copse_world_def){0});
    double left = cooldown(world, copse_find_actor(world, 1), "Loot");
    copse_disconnect(client);
    return left;
}

static void a_clock_that_was_behind_takes_nothing_off_a_cooldown(void)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    suite_skip("libfaketime and a sanitizer both replace the clock");
    return;
#endif
    game playing = start_with_boss((copse_world_def){.offline = COPSE_OFFLINE_ELAPSE});
    MUST(playing.world, copse_set_cooldown(playing.world, copse_find_actor(playing.world, 1),
                                           name(playing.world, "Loot"), 86400, false));
    CHECK(copse_detach(playing.world) == COPSE_OK && daemon_stop(playing.daemon, SIGTERM) == 0);
    CHECK(loot_left_with_clock_at(playing.daemon, "-2d") > 86300);
    CHECK(loot_left_with_clock_at(playing.daemon, "+0d") > 86300);
    double later = loot_left_with_clock_at(playing.daemon, "+1h");
    CHECK(later > 82700 && later <= 82800);
}

TEST_MAIN(TEST(the_database_shows_the_last_tick_as_soon_as_a_new_daemon_is_ready),
          TEST(an_observed_check_that_stays_true_is_replayed_from_a_checkpoint),
          TEST(a_durable_action_is_in_the_synced_log_before_its_start_is_heard),
          TEST(a_durable_action_lasts_although_the_journals_files_were_taken),
          TEST(a_detach_and_a_sync_cover_what_was_written_since_the_last_tick), TEST(a_writers_sync_and_detach_submit),
          TEST(a_world_of_cooldowns_loses_none_and_keeps_no_actor),
          TEST(a_run_from_another_copy_of_the_world_finishes_nothing), TEST(thirty_ticks_of_a_thirtieth_make_a_second),
          TEST(a_replay_stops_before_a_tick_that_comes_out_otherwise_and_says_so),
          TEST(a_replay_uses_the_limits_that_its_ticks_had), TEST(a_clock_that_was_behind_takes_nothing_off_a_cooldown))
