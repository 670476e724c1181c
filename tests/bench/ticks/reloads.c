/* How long a push holds up a large world: the tick in which its agents move to the new tree. And what it
 * costs to take an agent to another world. */
#include "tests/bench/ticks/race.h"

#include <stdio.h>

enum { AGENTS = 200000, ROUNDS = 5, TICKS_BETWEEN = 10, CROSSINGS = 200 };

static void time_reloads(const rig *bench, runner *guards, guard_edits *edits, int *count, const char *kind)
{
    samples usual = {0}, reloading = {0};
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < TICKS_BETWEEN; i++)
            sample(&usual, runner_tick(guards));
        ++*count;
        guards_push_edited(bench->client, *edits, false);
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

/* The world is held up for a part of this time, while it counts its agents. */
static void time_dry_runs(const rig *bench, guard_edits edits)
{
    samples taken = {0};
    for (int round = 0; round < ROUNDS; round++) {
        edits.numbers++;
        double began = now_micros();
        guards_push_edited(bench->client, edits, true);
        sample(&taken, now_micros() - began);
    }
    measure("dry_run_ms", percentile(&taken, 0.5) / 1000);
    ARRAY_FREE(taken);
}

/* A guard that was hurt in this frame is exported and imported again, and one of its keys is read. */
static void time_crossings(const rig *bench, const guard_world *guards)
{
    samples exports = {0}, reads = {0};
    for (uint32_t slot = 0; slot < CROSSINGS; slot++) {
        copse_actor guard = copse_actor_in_slot(guards->world, slot);
        copse_bytes state;
        rig_check(bench->client, copse_set_int(guards->world, guard, guards->health, 1));
        double began = now_micros();
        rig_check(bench->client, copse_export_agent(guards->world, guard, &state));
        sample(&exports, now_micros() - began);
        rig_check(bench->client, copse_remove_agent(guards->world, guard));
        rig_check(bench->client, copse_import_agent(guards->world, guard, state, slot));
        copse_value health;
        began = now_micros();
        rig_check(bench->client, copse_get_key(guards->world, guard, guards->health, &health));
        sample(&reads, now_micros() - began);
        rig_require(health.integer == 1, "an export has left out a write");
    }
    measure("export_us", percentile(&exports, 0.5));
    measure("first_imported_key_us", percentile(&reads, 0.5));
    ARRAY_FREE(exports);
    ARRAY_FREE(reads);
}

void bench_reloads(void)
{
    rig bench;
    runner guards;
    guard_edits edits = {0};
    rig_start(&bench, 2);
    runner_create(&guards, "reloading", AGENTS);
    runner_use_copse(&guards, &bench, "guard", COPSE_TRANSPORT_BEST);
    guards_push_edited(bench.client, edits, false);
    while (guards.game.tick < WARM_UP_TICKS)
        runner_tick(&guards);
    time_reloads(&bench, &guards, &edits, &edits.numbers, "number");
    time_dry_runs(&bench, edits);
    time_reloads(&bench, &guards, &edits, &edits.branches, "branch");
    time_reloads(&bench, &guards, &edits, &edits.keys, "key");
    time_reloads(&bench, &guards, &edits, &edits.roots, "root");
    time_crossings(&bench, &guards.guards);
    rig_stop(&bench);
    runner_destroy(&guards);
}
