/* Several worlds in one daemon. */
#include "tests/bench/ticks/race.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { WORLDS = 64, AGENTS_EACH = 1000, LARGE_AGENTS = 300000, SMALL_AGENTS = 100 };

static double tick_all(runner *runners, const copse_client *client)
{
    for (int i = 0; i < WORLDS; i++)
        game_prepare(&runners[i].game);
    double began = now_micros();
    for (int i = 0; i < WORLDS; i++) {
        guards_send(&runners[i].guards, &runners[i].game);
        rig_check(client, copse_tick_begin(runners[i].guards.world, TICK_MICROS / 1e6));
    }
    for (int i = 0; i < WORLDS; i++) {
        rig_check(client, copse_tick_end(runners[i].guards.world));
        guards_read(&runners[i].guards, &runners[i].game);
    }
    double took = now_micros() - began;
    for (int i = 0; i < WORLDS; i++) {
        game_absorb(&runners[i].game);
        rig_require(runners[i].game.checksum == runners[0].game.checksum, "two worlds started different actions");
    }
    return took;
}

static void time_many_worlds(void)
{
    rig bench;
    rig_start(&bench, 0);
    runner *runners = rig_memory(WORLDS, sizeof *runners);
    char names[WORLDS][16];
    for (int i = 0; i < WORLDS; i++) {
        snprintf(names[i], sizeof names[i], "zone%d", i);
        runner_create(&runners[i], names[i], AGENTS_EACH);
        runner_use_copse(&runners[i], &bench, "guard", COPSE_TRANSPORT_BEST);
    }
    samples taken = {0};
    for (int i = 0; i < WARM_UP_TICKS + TIMED_TICKS; i++) {
        double took = tick_all(runners, bench.client);
        if (i >= WARM_UP_TICKS)
            sample(&taken, took);
    }
    measure_ticks("worlds_64", &taken);
    rig_stop(&bench);
    for (int i = 0; i < WORLDS; i++)
        runner_destroy(&runners[i]);
    free(runners);
}

typedef struct neighbour {
    runner large;
    atomic_bool stop;
} neighbour;

static void *tick_without_rest(void *data)
{
    neighbour *busy = data;
    while (!atomic_load(&busy->stop))
        runner_tick(&busy->large);
    return NULL;
}

static void time_small_beside_large(void)
{
    rig bench, second;
    rig_start(&bench, 0);
    copse_client_def def = {.size = sizeof def, .endpoint = bench.folder};
    copse_status status = copse_connect(&def, &second.client);
    rig_check(second.client, status);
    neighbour busy = {.stop = false};
    runner small;
    runner_create(&busy.large, "large", LARGE_AGENTS);
    runner_use_copse(&busy.large, &second, "guard", COPSE_TRANSPORT_BEST);
    runner_tick(&busy.large);
    runner_create(&small, "small", SMALL_AGENTS);
    runner_use_copse(&small, &bench, "guard", COPSE_TRANSPORT_BEST);
    pthread_t thread;
    rig_require(pthread_create(&thread, NULL, tick_without_rest, &busy) == 0, "cannot start a thread");
    for (int i = 0; i < TIMED_TICKS; i++) {
        usleep(2000);
        sample(&small.ticks, runner_tick(&small));
    }
    atomic_store(&busy.stop, true);
    pthread_join(thread, NULL);
    measure_ticks("small_beside_large", &small.ticks);
    copse_disconnect(second.client);
    rig_stop(&bench);
    runner_destroy(&small);
    runner_destroy(&busy.large);
}

void bench_worlds(void)
{
    time_many_worlds();
    time_small_beside_large();
}
