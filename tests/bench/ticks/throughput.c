/* The guard workload against its baseline, at ten times the size, and with slower options. */
#include "tests/bench/ticks/race.h"

#include <stdio.h>

enum { AGENTS = 100000 };

typedef struct entrant {
    const char *name;
    const char *tree; /* NULL for the baseline. */
    uint32_t agents, workers;
    copse_transport transport;
    bool scalar;
} entrant;

/* Each world has a daemon of its own. */
static void run(const entrant *entrants, size_t count, double *medians)
{
    rig *rigs = rig_memory(count, sizeof *rigs);
    runner *runners = rig_memory(count, sizeof *runners);
    for (size_t i = 0; i < count; i++) {
        runner_create(&runners[i], entrants[i].name, entrants[i].agents);
        if (!entrants[i].tree) {
            runner_use_baseline(&runners[i]);
            continue;
        }
        if (entrants[i].scalar)
            setenv("COPSE_SIMD", "scalar", 1);
        runners[i].counts_cores = entrants[i].workers > 1;
        rig_start(&rigs[i], entrants[i].workers);
        unsetenv("COPSE_SIMD");
        runner_use_copse(&runners[i], &rigs[i], entrants[i].tree, entrants[i].transport);
    }
    race(runners, count, medians);
    for (size_t i = 0; i < count; i++) {
        if (runners[i].counts_cores) {
            printf("%s", entrants[i].name);
            measure("_cores", percentile(&runners[i].cores, 0.5));
        }
        if (entrants[i].tree)
            rig_stop(&rigs[i]);
        runner_destroy(&runners[i]);
    }
    free(rigs);
    free(runners);
}

void bench_guards(void)
{
    static const entrant entrants[] = {
        {.name = "baseline", .agents = AGENTS},
        {.name = "guard", .tree = "guard", .agents = AGENTS, .workers = 1},
        {.name = "guard_2", .tree = "guard", .agents = AGENTS, .workers = 2},
        {.name = "check", .tree = "guard_asking", .agents = AGENTS, .workers = 1},
    };
    double medians[COUNT_OF(entrants)];
    run(entrants, COUNT_OF(entrants), medians);
    measure("guard_ratio", medians[1] / medians[0]);
    measure("guard_ratio_2", medians[2] / medians[0]);
    measure("check_ratio", medians[3] / medians[1]);
}

void bench_growth(void)
{
    static const entrant entrants[] = {
        {.name = "tenth", .tree = "guard", .agents = AGENTS, .workers = 1},
        {.name = "million", .tree = "guard", .agents = 10 * AGENTS, .workers = 1},
    };
    double medians[COUNT_OF(entrants)];
    run(entrants, COUNT_OF(entrants), medians);
    measure("growth", medians[1] / 10 / medians[0]);
}

void bench_variants(void)
{
    static const entrant entrants[] = {
        {.name = "usual", .tree = "guard", .agents = AGENTS, .workers = 1},
        {.name = "socket", .tree = "guard", .agents = AGENTS, .workers = 1, .transport = COPSE_TRANSPORT_SOCKET},
        {.name = "scalar", .tree = "guard", .agents = AGENTS, .workers = 1, .scalar = true},
        {.name = "wide", .tree = "guard_wide", .agents = AGENTS, .workers = 1},
    };
    double medians[COUNT_OF(entrants)];
    run(entrants, COUNT_OF(entrants), medians);
    measure("socket_ratio", medians[1] / medians[0]);
    measure("scalar_ratio", medians[2] / medians[0]);
    measure("wide_ratio", medians[3] / medians[0]);
}
