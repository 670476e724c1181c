/* What happens to the files of the state folder, while the daemon runs and between two runs. */
#include "daemon/store/sqlite/sql.h"
#include "tests/support/game.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

static const copse_world_def usual = {0};

static game start_with_cooldown(void)
{
    game playing = game_start(NULL, usual);
    copse_actor guard = spawn(playing.world, 1, "guard", "bob");
    MUST(playing.world, copse_set_cooldown(playing.world, guard, name(playing.world, "Shout"), 86400, false));
    tick(playing.world);
    MUST(playing.world, copse_sync(playing.world, true));
    return playing;
}

static const char *in_folder(const test_daemon *daemon, const char *command)
{
    shell_result run = shell("cd %s && %s", daemon->folder, command);
    CHECK_TEXT(run.err, "");
    return run.out;
}

static void check_resumes(game *playing, int signal_number, uint64_t saved_tick)
{
    game_restart(playing, signal_number, usual);
    CHECK_INT(info(playing->world).tick, saved_tick);
    CHECK(cooldown(playing->world, copse_find_actor(playing->world, 1), "Shout") > 86000);
}

static void files_that_are_taken_away_are_saved_again(void)
{
    static const char *const mishaps[] = {"rm copse.db",           "rm copse.db*",
                                          "rm copse.db-wal",       "rm copse.db-shm",
                                          "mv copse.db elsewhere", "echo theirs >x && mv x copse.db"};
    game playing = start_with_cooldown();
    for (size_t i = 0; i < COUNT_OF(mishaps); i++) {
        in_folder(playing.daemon, mishaps[i]);
        CHECK_CONTAINS(ask(playing.client, "revision.list", NULL), "added tree guard");
        tick(playing.world);
        MUST(playing.world, copse_sync(playing.world, true));
        CHECK_INT(daemon_cli(playing.daemon, "status").status, 0);
        check_resumes(&playing, SIGKILL, i + 2);
    }
    CHECK_TEXT(in_folder(playing.daemon, "cat copse.db.displaced-1"), "theirs\n");
    CHECK_CONTAINS(daemon_cli(playing.daemon, "log").out, "copse.db was removed while the daemon ran");
}

static void an_idle_daemon_saves_a_removed_database_unasked(void)
{
    game playing = start_with_cooldown();
    CHECK_TEXT(
        in_folder(playing.daemon,
                  "rm copse.db*; for i in $(seq 500); do [ -e copse.db-shm ] && echo back && break; sleep 0.01; done"),
        "back\n");
    check_resumes(&playing, SIGKILL, 1);
}

static void check_says_so(game *playing, const char *cause)
{
    tick(playing->world);
    CHECK_FAILS(playing->client, copse_sync(playing->world, true), COPSE_ERR_STORAGE, cause);
    CHECK_CONTAINS(ask(playing->client, "status", NULL), "\"healthy\":false");
    CHECK_INT(daemon_stop(playing->daemon, SIGTERM), 1);
}

static void a_removed_folder_is_left_to_the_next_daemon(void)
{
    game playing = start_with_cooldown();
    const char *folder = playing.daemon->folder;
    REQUIRE(shell("mv %s %s.old && mkdir %s", folder, folder, folder).status == 0);
    check_says_so(&playing, "was removed while the daemon ran, and cannot be saved again");
    CHECK_TEXT(in_folder(playing.daemon, "ls | grep copse.db || true"), "");
}

static void a_backup_copied_over_the_live_file_stays_whole(void)
{
    game playing = start_with_cooldown();
    REQUIRE(daemon_cli(playing.daemon, "backup %s/monday.db", scratch_folder()).status == 0);
    tick(playing.world);
    MUST(playing.world, copse_sync(playing.world, true));
    in_folder(playing.daemon, "cp ../monday.db copse.db");
    check_says_so(&playing, "was overwritten while the daemon ran");
    in_folder(playing.daemon, "cmp ../monday.db copse.db >&2");
    CHECK_INT(access(formatted("%s/copse.db-wal", playing.daemon->folder), F_OK), -1);
}

/* Unlike a backup, it has the live file's size and header. Only the counters in its second page tell it apart. */
static void a_copy_from_an_earlier_run_over_the_live_file_stays_whole(void)
{
    game playing = start_with_cooldown();
    check_resumes(&playing, SIGTERM, 1);
    in_folder(playing.daemon, "cp copse.db ../monday.db");
    tick(playing.world);
    check_resumes(&playing, SIGTERM, 2);
    /* The commit that begins a log would hide a copy that is made at the same moment. */
    tick(playing.world);
    MUST(playing.world, copse_sync(playing.world, true));
    in_folder(playing.daemon, "cp ../monday.db copse.db");
    check_says_so(&playing, "was overwritten while the daemon ran");
    in_folder(playing.daemon, "cmp ../monday.db copse.db >&2");
}

/* Neither writes to the database as a rule: the one has nothing new to save, and the other needs only the journal. */
static void without_its_database_nothing_is_called_saved_or_durable(void)
{
    static const char *const mishaps[] = {"mv $PWD $PWD.old", "cp ../monday.db copse.db"};
    for (size_t i = 0; i < 2 * COUNT_OF(mishaps); i++) {
        game playing = game_start("checkpoint_seconds: 3600", usual);
        must_push(playing.client, "tree: boss\nroot: {type: sequence, children: [{type: action, action: Pay, "
                                  "durable: true}]}");
        REQUIRE(daemon_cli(playing.daemon, "backup %s/monday.db", scratch_folder()).status == 0);
        spawn(playing.world, 1, "guard", NULL);
        tick(playing.world);
        MUST(playing.world, copse_sync(playing.world, true));
        in_folder(playing.daemon, mishaps[i / 2]);
        await_reply(playing.client, "status", NULL, "\"healthy\":false");
        if (i % 2) {
            CHECK_FAILS(playing.client, copse_sync(playing.world, true), COPSE_ERR_STORAGE, "while the daemon ran");
        } else {
            spawn(playing.world, 2, "boss", NULL);
            CHECK_TEXT(tick(playing.world), "2 start Pay");
            CHECK_INT(copse_events(playing.world).items[0].flags & COPSE_FLAG_DURABLE, 0);
        }
    }
}

static void every_file_is_for_the_daemons_user_alone(void)
{
    mode_t mask = umask(0);
    game playing = start_with_cooldown();
    umask(mask);
    ask(playing.client, "world.history", "{\"world\":\"w\",\"length\":8}");
    spawn(playing.world, 2, "guard", NULL);
    tick(playing.world);
    CHECK_CONTAINS(in_folder(playing.daemon, "ls"), "journal-");
    CHECK_TEXT(in_folder(playing.daemon, "find . -ignore_readdir_race -perm /077"), "");
    REQUIRE(daemon_stop(playing.daemon, SIGTERM) == 0);
    CHECK_TEXT(in_folder(playing.daemon, "find . -perm /077"), "");
}

static void other_uses_of_the_file_raise_no_alarm(void)
{
    game playing = start_with_cooldown();
    in_folder(
        playing.daemon,
        "touch copse.db && chmod 640 copse.db && sqlite3 -cmd '.timeout 9000' copse.db VACUUM 'PRAGMA wal_checkpoint'");
    tick(playing.world);
    MUST(playing.world, copse_sync(playing.world, true));
    CHECK(!strstr(daemon_cli(playing.daemon, "log").out, "store.renew"));
    check_resumes(&playing, SIGKILL, 2);
}

static void a_backup_put_beside_the_log_of_a_crash_opens_as_it_was(void)
{
    game playing = start_with_cooldown();
    REQUIRE(daemon_cli(playing.daemon, "backup %s/monday.db", scratch_folder()).status == 0);
    must_push(playing.client, "tree: later\nroot: {type: sequence, children: [{type: action, action: One}]}");
    daemon_stop(playing.daemon, SIGKILL);
    in_folder(playing.daemon, "cp ../monday.db copse.db");
    daemon_start_again(playing.daemon);
    CHECK(!strstr(daemon_cli(playing.daemon, "tree history").out, "later"));
}

static void check_start_is_refused(const test_daemon *daemon, const char *cause)
{
    const char *before = in_folder(daemon, "find . -name 'copse.db*' -exec cksum {} + | sort");
    shell_result run = shell("timeout 5 copsed --state %s", daemon->folder);
    CHECK_INT(run.status, 1);
    CHECK_CONTAINS(run.err, cause);
    CHECK_TEXT(in_folder(daemon, "find . -name 'copse.db*' -exec cksum {} + | sort"), before);
}

static void a_lost_database_in_a_used_folder_is_refused(void)
{
    test_daemon *daemon = start_with_cooldown().daemon;
    daemon_stop(daemon, SIGKILL);
    in_folder(daemon, "rm copse.db");
    check_start_is_refused(daemon, "it is missing, although a daemon has used this folder");
    in_folder(daemon, ": >copse.db");
    check_start_is_refused(daemon, "it is empty, although a daemon has used this folder");
    in_folder(daemon, "find . -type f ! -name copse.db ! -name copsed.lock -delete");
    check_start_is_refused(daemon, "it is empty");
    in_folder(daemon, "sqlite3 copse.db VACUUM");
    check_start_is_refused(daemon, "it is empty");
    in_folder(daemon, "rm -r * && : >copse.db");
    daemon_start_again(daemon);
}

static void a_database_that_is_lost_after_a_clean_stop_is_refused(void)
{
    test_daemon *daemon = start_with_cooldown().daemon;
    daemon_stop(daemon, SIGTERM);
    in_folder(daemon, "rm -f copse.db* journal-*");
    for (int attempt = 0; attempt < 2; attempt++)
        check_start_is_refused(daemon, "it is missing, although a daemon has used this folder");
}

static void a_first_start_that_fails_does_not_spoil_the_folder(void)
{
    test_daemon *daemon = daemon_start(NULL);
    daemon_stop(daemon, SIGTERM);
    in_folder(daemon, "rm *");
    CHECK_INT(shell("ulimit -f 1; timeout 5 copsed --state %s", daemon->folder).status, 1);
    CHECK_TEXT(in_folder(daemon, "ls copse.db copsed.lock 2>/dev/null; true"), "copsed.lock\n");
    daemon_start_again(daemon);
}

static void one_changed_bit_in_any_row_makes_the_daemon_unhealthy(void)
{
#define FLIP(column, bit) column " = (" column " | " bit ") - (" column " & " bit ")"
    static const char *const damages[] = {
        "UPDATE cooldowns SET " FLIP("ends", "(1 << 36)"), "UPDATE cooldowns SET " FLIP("actor_id", "2"),
        "UPDATE cooldowns SET " FLIP("world", "2"),        "UPDATE cooldowns SET tag = 'Shouu'",
        "UPDATE cooldowns SET actor_name = 'cob'",         "UPDATE worlds SET " FLIP("pin", "1")};
    test_daemon *daemon = start_with_cooldown().daemon;
    REQUIRE(daemon_stop(daemon, SIGTERM) == 0);
    in_folder(daemon, "cp copse.db ../sound.db");
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        in_folder(daemon, formatted("cp ../sound.db copse.db && sqlite3 copse.db \"%s\"", damages[i]));
        daemon_start_again(daemon);
        CHECK_CONTAINS(daemon_cli(daemon, "cooldown list w").err, "world \"w\" has a damaged checkpoint");
        shell_result status = daemon_cli(daemon, "status");
        CHECK_INT(status.status, 1);
        CHECK_CONTAINS(status.err, "world \"w\" has a damaged checkpoint");
        CHECK_CONTAINS(daemon_cli(daemon, "metrics").out, "\ncopse_healthy 0\n");
        if (i % 2)
            CHECK_INT(daemon_cli(daemon, "world remove w").status, 0);
        else
            CHECK(
                !copse_sync(attach(daemon_connect(daemon, NULL), (copse_world_def){.start = COPSE_START_FRESH}), true));
        CHECK_INT(daemon_cli(daemon, "status").status, 0);
        REQUIRE(daemon_stop(daemon, SIGTERM) == 0);
    }
    in_folder(daemon, "cp ../sound.db copse.db && sqlite3 copse.db \"DELETE FROM assets WHERE name = 'sentry'\"");
    CHECK_CONTAINS(shell("timeout 5 copsed --state %s", daemon->folder).err, "trees and meshes fails its checksum");
}

static void a_hangup_saves_every_world(void)
{
    game playing = start_with_cooldown();
    for (const int *each = (const int[]){SIGHUP, SIGUSR1, 0}; *each; each++) {
        signal(*each, SIG_DFL);
        game_restart(&playing, SIGTERM, usual);
        tick(playing.world);
        uint64_t last = info(playing.world).tick;
        CHECK_INT(daemon_stop(playing.daemon, *each), 0);
        CHECK_TEXT(in_folder(playing.daemon, "sqlite3 copse.db 'SELECT tick FROM worlds'"),
                   formatted("%d\n", (int)last));
        daemon_start_again(playing.daemon);
    }
    CHECK_INT(
        shell("cd %s; nohup copsed --state s & copse --endpoint s status --wait 20 && kill -HUP $! && sleep 0.1 && "
              "copse --endpoint s status; status=$?; kill $!; wait; exit $status",
              scratch_folder())
            .status,
        0);
}

static void close_connection(void *db)
{
    sql_close(db, NULL);
}

static void an_open_reader_cannot_grow_the_log_without_end(void)
{
    static sql onlooker;
    test_daemon *daemon = daemon_start(NULL);
    copse_client *client = daemon_connect(daemon, NULL);
    sql_open(&onlooker, formatted("%s/copse.db", daemon->folder), SQLITE_OPEN_READONLY);
    suite_defer(close_connection, &onlooker);
    REQUIRE(sql_script(&onlooker, "BEGIN; SELECT count(*) FROM revisions"));
    /* This stands in for hours of checkpoints. */
    in_folder(daemon, "for i in $(seq 36); do echo \"REPLACE INTO contents VALUES ('', randomblob(2 << 20));\"; done | "
                      "sqlite3 -cmd '.timeout 9000' -cmd 'PRAGMA synchronous = OFF' copse.db");
    must_push(client, SENTRY);
    must_push(client, GUARD);
    struct stat log;
    CHECK(stat(formatted("%s/copse.db-wal", daemon->folder), &log) == 0 && log.st_size < 1 << 20);
    CHECK_CONTAINS(daemon_cli(daemon, "log").out, "an open read transaction has grown the write-ahead log");
    CHECK(sql_integer(&onlooker, "SELECT count(*) FROM revisions", NULL) == 0 && sql_close(&onlooker, NULL));
    daemon_stop(daemon, SIGKILL);
    daemon_start_again(daemon);
    CHECK_CONTAINS(daemon_cli(daemon, "tree list").out, "guard");
}

TEST_MAIN(TEST(files_that_are_taken_away_are_saved_again), TEST(an_idle_daemon_saves_a_removed_database_unasked),
          TEST(a_removed_folder_is_left_to_the_next_daemon), TEST(a_backup_copied_over_the_live_file_stays_whole),
          TEST(a_copy_from_an_earlier_run_over_the_live_file_stays_whole),
          TEST(without_its_database_nothing_is_called_saved_or_durable), TEST(every_file_is_for_the_daemons_user_alone),
          TEST(other_uses_of_the_file_raise_no_alarm), TEST(a_backup_put_beside_the_log_of_a_crash_opens_as_it_was),
          TEST(a_lost_database_in_a_used_folder_is_refused),
          TEST(a_database_that_is_lost_after_a_clean_stop_is_refused),
          TEST(a_first_start_that_fails_does_not_spoil_the_folder),
          TEST(one_changed_bit_in_any_row_makes_the_daemon_unhealthy), TEST(a_hangup_saves_every_world),
          TEST(an_open_reader_cannot_grow_the_log_without_end))
