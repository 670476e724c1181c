/* How long a push holds up a large world: the tick in which its agents move to the new tree. */
#include "tests/bench/ticks/race.h"

enum { AGENTS = 200000, ROUNDS = 5, TICKS_BETWEEN = 10 };

static double tick_after_push(const rig *bench, runner *guards, guard_edit edit, samples *usual)
{
    const char *tree = guards_edited(edit);
    for (int i = 0; i < TICKS_BETWEEN; i++)
        sample(usual, runner_tick(guards));
    rig_check(bench->client, copse_push_tree_texts(bench->client, &tree, 1));
    return runner_tick(guards);
}

void bench_reloads(void)
{
    static const struct {
        guard_edit edit;
        const char *time, *ratio;
    } cases[] = {{EDIT_BRANCH, "reload_ms", "reload_ratio"},
                 {EDIT_KEY, "reload_keys_ms", "reload_keys_ratio"},
                 {EDIT_ROOT, "reload_afresh_ms", "reload_afresh_ratio"}};
    rig bench;
    runner guards;
    rig_start(&bench, 2);
    runner_create(&guards, "reloading", AGENTS);
    runner_use_copse(&guards, &bench, "guard", COPSE_TRANSPORT_BEST);
    while (guards.game.tick < WARM_UP_TICKS)
        runner_tick(&guards);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        samples usual = {0}, reloading = {0};
        for (int round = 0; round < ROUNDS; round++) {
            sample(&reloading, tick_after_push(&bench, &guards, cases[i].edit, &usual));
            sample(&reloading, tick_after_push(&bench, &guards, EDIT_NONE, &usual));
        }
        measure(cases[i].time, percentile(&reloading, 0.5) / 1000);
        measure(cases[i].ratio, percentile(&reloading, 0.5) / percentile(&usual, 0.5));
        ARRAY_FREE(usual);
        ARRAY_FREE(reloading);
    }
    rig_stop(&bench);
    runner_destroy(&guards);
}
