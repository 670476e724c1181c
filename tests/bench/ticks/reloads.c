/* How long a push holds up a large world: the tick in which its agents move to the new tree. */
#include "tests/bench/ticks/race.h"

#include <stdio.h>

enum { AGENTS = 200000, ROUNDS = 5, TICKS_BETWEEN = 10 };

static void time_reloads(const rig *bench, runner *guards, guard_edits *edits, int *count, const char *kind)
{
    samples usual = {0}, reloading = {0};
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < TICKS_BETWEEN; i++)
            sample(&usual, runner_tick(guards));
        ++*count;
        guards_push_edited(bench->client, *edits);
        sample(&reloading, runner_tick(guards));
    }
    char name[64];
    snprintf(name, sizeof name, "reload_%s_ms", kind);
    measure(name, percentile(&reloading, 0.5) / 1000);
    snprintf(name, sizeof name, "reload_%s_ratio", kind);
    measure(name, percentile(&reloading, 0.5) / percentile(&usual, 0.5));
    ARRAY_FREE(usual);
    ARRAY_FREE(reloading);
}

void bench_reloads(void)
{
    rig bench;
    runner guards;
    guard_edits edits = {0};
    rig_start(&bench, 2);
    runner_create(&guards, "reloading", AGENTS);
    runner_use_copse(&guards, &bench, "guard", COPSE_TRANSPORT_BEST);
    guards_push_edited(bench.client, edits);
    while (guards.game.tick < WARM_UP_TICKS)
        runner_tick(&guards);
    time_reloads(&bench, &guards, &edits, &edits.numbers, "number");
    time_reloads(&bench, &guards, &edits, &edits.branches, "branch");
    time_reloads(&bench, &guards, &edits, &edits.keys, "key");
    time_reloads(&bench, &guards, &edits, &edits.roots, "root");
    rig_stop(&bench);
    runner_destroy(&guards);
}
