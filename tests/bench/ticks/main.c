/* usage: ticks [PART...]. Prints a `name value` line for each measure of docs/performance.md. */
#include "tests/bench/ticks/rig.h"

#include <string.h>

int main(int argc, char **argv)
{
    /* Memory is measured first, while the heap holds nothing that another part has freed. */
    static const struct {
        const char *name;
        void (*run)(void);
    } parts[] = {{"checkpoints", bench_checkpoints}, {"latency", bench_latency}, {"guards", bench_guards},
                 {"frames", bench_frames},           {"journal", bench_journal}, {"growth", bench_growth},
                 {"variants", bench_variants},       {"worlds", bench_worlds},   {"checks", bench_checks},
                 {"groups", bench_groups},           {"looks", bench_looks},     {"reloads", bench_reloads},
                 {"bindings", bench_bindings},       {"fleet", bench_fleet}};
    int ran = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        bool wanted = argc < 2;
        for (int j = 1; j < argc; j++)
            wanted |= strcmp(argv[j], parts[i].name) == 0;
        if (wanted)
            parts[i].run();
        ran += wanted;
    }
    rig_require(ran >= argc - 1, "the parts are checkpoints, latency, guards, frames, journal, growth, variants, "
                                 "worlds, checks, groups, looks, reloads, bindings and fleet");
    return 0;
}
