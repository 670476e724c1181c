/* Kills at random moments under load. COPSE_CRASH_ROUNDS sets how many of each kind, and COPSE_CRASH_SEED when. */
#include "core/base/file.h"
#include "core/base/hash.h"
#include "daemon/journal/log_file.h"
#include "tests/support/daemon.h"
#include "tests/support/suite.h"
#include "tests/system/crash/game.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { USUAL_ROUNDS = 8, LONGEST_DELAY_MICROS = 4000, MOST_TICKS_BEFORE_A_KILL = 40 };

static void unmap(void *log)
{
    munmap(log, sizeof(game_log));
}

static pid_t start_game(const test_daemon *daemon, game_log *log)
{
    log->tick = log->opened_tick = 0;
    pid_t game = fork();
    REQUIRE(game >= 0);
    if (!game)
        _exit(game_play(daemon->folder, log));
    return game;
}

/* -1 if it was killed. */
static int await_game(pid_t game, const game_log *log)
{
    int status = 0;
    waitpid(game, &status, 0);
    CHECK_TEXT(log->fault, "");
    REQUIRE(!*log->fault && (WIFEXITED(status) || WTERMSIG(status) == SIGKILL));
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/* Counting ticks, rather than time alone, spreads the kills alike on slow and fast machines. With no ticks to wait for,
 * the kill falls in the attach or in the resuming. Returns whether the game is still there. */
static bool wait_for_a_moment(pid_t game, const game_log *log, uint64_t *seed)
{
    unsigned ticks = (unsigned)(random_next(seed) % MOST_TICKS_BEFORE_A_KILL), from = log->tick;
    siginfo_t ended = {0};
    for (; !ended.si_pid && log->tick < (from ? from : log->opened_tick) + ticks; usleep(200))
        waitid(P_PID, (id_t)game, &ended, WEXITED | WNOHANG | WNOWAIT);
    usleep((useconds_t)(random_next(seed) % LONGEST_DELAY_MICROS));
    return !ended.si_pid;
}

typedef struct trial {
    test_daemon *daemon;
    game_log *log;
    uint64_t seed, rounds;
} trial;

static trial record_undisturbed_run(bool outlives_daemons)
{
    trial run = {daemon_start("{workers: 2, checkpoint_seconds: 0.03, keep_revisions: 2}"),
                 mmap(NULL, sizeof(game_log), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0),
                 suite_number_from("COPSE_CRASH_SEED", 1), suite_number_from("COPSE_CRASH_ROUNDS", USUAL_ROUNDS)};
    REQUIRE(run.log != MAP_FAILED);
    suite_defer(unmap, run.log);
    run.log->outlives_daemons = outlives_daemons;
    run.log->answers_false = !outlives_daemons;
    run.log->recording = true;
    REQUIRE(await_game(start_game(run.daemon, run.log), run.log) == GAME_COMPLETE);
    run.log->recording = false;
    return run;
}

static void begin_lap(trial *run)
{
    run->log->starts_fresh = true;
    run->log->safe_tick = run->log->synced_tick = 0;
    run->log->uses_socket = random_next(&run->seed) % 2;
}

static void check_health(const test_daemon *daemon)
{
    CHECK_TEXT(daemon_cli(daemon, "status").err, "");
    CHECK_TEXT(shell("sqlite3 -readonly -cmd '.timeout 9000' %s/copse.db 'PRAGMA integrity_check'", daemon->folder).out,
               "ok\n");
}

static void a_game_ticks_on_whenever_its_daemon_is_killed_or_stopped(void)
{
    trial run = record_undisturbed_run(true);
    for (uint64_t kills = 0; kills < run.rounds;) {
        begin_lap(&run);
        pid_t game = start_game(run.daemon, run.log);
        for (; kills < run.rounds && wait_for_a_moment(game, run.log, &run.seed); kills++) {
            daemon_stop(run.daemon, random_next(&run.seed) % 4 ? SIGKILL : SIGTERM);
            daemon_start_again(run.daemon);
        }
        CHECK_INT(await_game(game, run.log), GAME_COMPLETE);
        check_health(run.daemon);
    }
    CHECK(run.log->outages > 0);
}

/* Any page of a stage may be old, and so may all of a log that follows its last sync. */
static void tear_file(const char *path, uint64_t *seed)
{
    buffer bytes = {0};
    REQUIRE(file_read(path, SIZE_MAX, &bytes, NULL));
    size_t synced = 0;
    span rest = buffer_span(&bytes), packed;
    block_head head;
    for (bool skipped = false; file_has_ending(path, ".log") && log_next_block(&rest, &head, &packed, &skipped);)
        synced = head.size ? synced : (size_t)(packed.bytes - bytes.bytes) - sizeof head;
    size_t reach = file_has_ending(path, ".log") ? bytes.size - synced : 40000,
           at = synced + random_next(seed) % (reach + 1);
    uint64_t how = random_next(seed) % 3;
    if (how == 0 && at < bytes.size)
        bytes.size = at;
    for (size_t i = at; i < bytes.size && i < at + 512; i++)
        bytes.bytes[i] = (char)(how == 1 ? 0 : random_next(seed));
    REQUIRE(file_write(path, buffer_span(&bytes), NULL));
    buffer_free(&bytes);
}

static void cut_power(trial *run)
{
    journal_files files = {0};
    char path[PATH_MAX];
    REQUIRE(journal_list_files(run->daemon->folder, NULL, &files, NULL));
    ARRAY_EACH (file, files)
        tear_file(journal_path(run->daemon->folder, *file, path), &run->seed);
    ARRAY_FREE(files);
    run->log->safe_tick = run->log->synced_tick;
}

enum victims { GAME_ALONE, DAEMON_FIRST, GAME_FIRST, VICTIMS };

static void kill_game_at_random(bool cuts_power)
{
    trial run = record_undisturbed_run(false);
    unsigned resumed = 0;
    begin_lap(&run);
    for (uint64_t kills = 0; kills < run.rounds;) {
        pid_t game = start_game(run.daemon, run.log);
        uint64_t victims = cuts_power ? DAEMON_FIRST : random_next(&run.seed) % VICTIMS;
        wait_for_a_moment(game, run.log, &run.seed);
        if (victims == DAEMON_FIRST)
            kill(run.daemon->pid, SIGKILL);
        kill(game, SIGKILL);
        if (victims != GAME_ALONE)
            daemon_stop(run.daemon, SIGKILL);
        bool completed = await_game(game, run.log) == GAME_COMPLETE;
        if (cuts_power)
            cut_power(&run);
        if (victims != GAME_ALONE)
            daemon_start_again(run.daemon);
        check_health(run.daemon);
        kills += !completed;
        resumed += run.log->opened_tick && run.log->tick > run.log->opened_tick;
        if (completed)
            begin_lap(&run);
    }
    CHECK_INT(await_game(start_game(run.daemon, run.log), run.log), GAME_COMPLETE);
    CHECK(resumed > 0);
}

static void a_game_that_is_killed_with_or_without_its_daemon_loses_no_tick_that_it_saw(void)
{
    kill_game_at_random(false);
}

static void a_power_cut_loses_nothing_before_a_sync_or_a_durable_action(void)
{
    kill_game_at_random(true);
}

TEST_MAIN(TEST(a_game_ticks_on_whenever_its_daemon_is_killed_or_stopped),
          TEST(a_game_that_is_killed_with_or_without_its_daemon_loses_no_tick_that_it_saw),
          TEST(a_power_cut_loses_nothing_before_a_sync_or_a_durable_action))
