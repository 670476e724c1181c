/* The guard workload through each binding, taking turns with C. The games are in tests/bench/bindings. */
#include "tests/bench/ticks/race.h"

#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICKS_PER_TURN = 50, STATUS_NO_TOOLCHAIN = 77 };

/* A game in another process. For each line with a number it plays that many ticks, and answers with a line of their
 * times in microseconds and a line with its checksum. */
typedef struct other_game {
    pid_t process;
    FILE *orders, *answers;
    uint64_t checksum;
} other_game;

static other_game start_game(const char *language, const rig *bench, const char *agents)
{
    int orders[2], answers[2];
    rig_require(pipe2(orders, O_CLOEXEC) == 0, "cannot make a pipe");
    rig_require(pipe2(answers, O_CLOEXEC) == 0, "cannot make a pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, orders[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, answers[1], STDOUT_FILENO);
    const char *arguments[] = {"tests/bench/bindings/play", language, bench->folder, agents, NULL};
    other_game game = {0};
    rig_require(posix_spawn(&game.process, arguments[0], &actions, NULL, (char **)arguments, environ) == 0,
                "cannot start tests/bench/bindings/play; run this from the project's root");
    posix_spawn_file_actions_destroy(&actions);
    close(orders[0]);
    close(answers[1]);
    game.orders = fdopen(orders[1], "w");
    game.answers = fdopen(answers[0], "r");
    rig_require(game.orders && game.answers, "out of memory");
    return game;
}

/* Returns its exit status. */
static int end_game(other_game *game)
{
    int status = 0;
    fclose(game->orders);
    waitpid(game->process, &status, 0);
    fclose(game->answers);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static void play_turn(other_game *game, int ticks, samples *taken)
{
    char word[64];
    fprintf(game->orders, "%d\n", ticks);
    fflush(game->orders);
    for (int i = 0; i <= ticks; i++) {
        rig_require(fscanf(game->answers, "%63s", word) == 1, "a binding's game has ended early");
        if (i == ticks)
            game->checksum = strtoull(word, NULL, 10);
        else if (taken)
            sample(taken, strtod(word, NULL));
    }
}

static void race_with_c(const char *language, other_game *other, uint32_t agents)
{
    rig bench;
    runner in_c;
    rig_start(&bench, 1);
    runner_create(&in_c, "c", agents);
    runner_use_copse(&in_c, &bench, "guard", COPSE_TRANSPORT_SHM);
    while (in_c.game.tick < WARM_UP_TICKS)
        runner_tick(&in_c);
    play_turn(other, WARM_UP_TICKS, NULL);
    samples theirs = {0};
    for (int ticks = 0; ticks < TIMED_TICKS; ticks += TICKS_PER_TURN) {
        for (int i = 0; i < TICKS_PER_TURN; i++)
            sample(&in_c.ticks, runner_tick(&in_c));
        play_turn(other, TICKS_PER_TURN, &theirs);
    }
    rig_require(other->checksum == in_c.game.checksum, "a binding's game and C's started different actions");
    fprintf(stderr, "%s and C both give the checksum %" PRIu64 "\n", language, other->checksum);
    double median = measure_ticks(language, &theirs);
    printf("%s", language);
    measure("_ratio", median / percentile(&in_c.ticks, 0.5));
    ARRAY_FREE(in_c.ticks);
    rig_stop(&bench);
    runner_destroy(&in_c);
}

void bench_bindings(void)
{
    static const char *const languages[] = {"csharp", "mono", "python"};
    const char *agents = getenv("COPSE_BINDINGS_AGENTS");
    agents = agents ? agents : "100000";
    for (size_t i = 0; i < COUNT_OF(languages); i++) {
        rig bench;
        rig_start(&bench, 1);
        guards_push(bench.client);
        other_game other = start_game(languages[i], &bench, agents);
        /* It writes an empty line when it is ready. */
        if (fgetc(other.answers) == '\n')
            race_with_c(languages[i], &other, (uint32_t)strtoul(agents, NULL, 10));
        int status = end_game(&other);
        rig_stop(&bench);
        rig_require(status == STATUS_NO_TOOLCHAIN || (status == 0 && other.checksum), "a binding's game has failed");
    }
}
