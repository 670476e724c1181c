/* The guard workload at a real game's pace, where the daemon sleeps and the caches cool between two ticks. */
#include "tests/bench/ticks/race.h"

#include <stdio.h>
#include <unistd.h>

enum { AGENTS = 100000, FRAMES = 200, RUNNERS = 3 };

/* Runner number `i` has that many workers, and the first is the baseline. */
void bench_frames(void)
{
    static const char *const names[RUNNERS] = {"baseline_in_frames", "guard_in_frames", "guard_2_in_frames"};
    for (uint32_t i = 0; i < RUNNERS; i++) {
        rig bench;
        runner paced;
        runner_create(&paced, names[i], AGENTS);
        if (i) {
            rig_start(&bench, i);
            runner_use_copse(&paced, &bench, "guard", COPSE_TRANSPORT_BEST);
        } else {
            runner_use_baseline(&paced);
        }
        while (paced.game.tick < WARM_UP_TICKS)
            runner_tick(&paced);
        double cpu = i ? cpu_micros(paced.daemon) : 0;
        for (int frame = 0; frame < FRAMES; frame++) {
            usleep(TICK_MICROS);
            sample(&paced.ticks, runner_tick(&paced));
        }
        measure_ticks(paced.name, &paced.ticks);
        if (i) {
            printf("%s", paced.name);
            measure("_daemon_cpu_us", (cpu_micros(paced.daemon) - cpu) / FRAMES);
            rig_stop(&bench);
        }
        runner_destroy(&paced);
    }
}
