/* SIGKILL at random moments under load. COPSE_CRASH_ROUNDS sets how many for each victim, COPSE_CRASH_SEED when. */
#include "core/base/hash.h"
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

static uint64_t from_environment(const char *name, uint64_t fallback)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : fallback;
}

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

/* Counting ticks, rather than time alone, spreads the kills alike on slow and fast machines. With no ticks to wait
 * for, the kill falls in the attach. */
static void wait_for_a_moment(pid_t game, const game_log *log, uint64_t *seed)
{
    unsigned ticks = (unsigned)(random_next(seed) % MOST_TICKS_BEFORE_A_KILL);
    for (siginfo_t ended = {0}; !ended.si_pid && log->tick < log->opened_tick + ticks; usleep(200))
        waitid(P_PID, (id_t)game, &ended, WEXITED | WNOHANG | WNOWAIT);
    usleep((useconds_t)(random_next(seed) % LONGEST_DELAY_MICROS));
}

static void kill_at_random(bool kills_daemon)
{
    test_daemon *daemon = daemon_start("{workers: 2, checkpoint_seconds: 0.004}");
    game_log *log = mmap(NULL, sizeof *log, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(log != MAP_FAILED);
    suite_defer(unmap, log);
    log->answers_false = !kills_daemon;
    log->recording = true;
    REQUIRE(await_game(start_game(daemon, log), log) == GAME_COMPLETE);
    log->recording = false;

    uint64_t seed = from_environment("COPSE_CRASH_SEED", 1),
             rounds = from_environment("COPSE_CRASH_ROUNDS", USUAL_ROUNDS);
    unsigned kills = 0, resumed = 0;
    for (bool lap_over = true; kills < rounds;) {
        log->starts_fresh = lap_over;
        log->synced_tick = lap_over ? 0 : log->synced_tick;
        pid_t game = start_game(daemon, log);
        wait_for_a_moment(game, log, &seed);
        if (kills_daemon)
            daemon_stop(daemon, SIGKILL);
        else
            kill(game, SIGKILL);
        bool completed = await_game(game, log) == GAME_COMPLETE;
        if (kills_daemon)
            daemon_start_again(daemon);
        CHECK_TEXT(
            shell("sqlite3 -readonly -cmd '.timeout 9000' %s/copse.db 'PRAGMA integrity_check'", daemon->folder).out,
            "ok\n");
        kills += !completed;
        resumed += log->opened_tick && log->tick > log->opened_tick;
        /* A fresh start that was killed may not have been saved, and is made again. */
        lap_over = completed || (lap_over && !log->synced_tick);
    }
    log->starts_fresh = false;
    CHECK_INT(await_game(start_game(daemon, log), log), GAME_COMPLETE);
    CHECK(resumed > 0);
    printf("%u kills of the %s; %u runs went on from a checkpoint\n", kills, kills_daemon ? "daemon" : "game", resumed);
}

static void the_daemon_may_die_at_any_moment(void)
{
    kill_at_random(true);
}

static void the_game_may_die_at_any_moment(void)
{
    kill_at_random(false);
}

TEST_MAIN(TEST(the_daemon_may_die_at_any_moment), TEST(the_game_may_die_at_any_moment))
