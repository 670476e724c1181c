/* What lasting state costs: long ticks, memory, writes, and the time to spawn and to restore. */
#include "tests/bench/ticks/race.h"

#include <unistd.h>

enum { AGENTS = 100000, CHECKPOINTS = 10, TICKS_BETWEEN = 100, FRAMES_BETWEEN = 15 };

static uint64_t saved_tick(copse_world *world)
{
    copse_world_info info = {.size = sizeof info};
    rig_check(copse_world_client(world), copse_get_world_info(world, &info));
    return info.saved_tick;
}

static void wait_for_frame(bool in_frames)
{
    if (in_frames)
        usleep(TICK_MICROS);
}

/* Asking for the checkpoint counts as part of the tick after it. */
static double worst_tick_of_checkpoint(runner *guards, bool in_frames, samples *durations)
{
    copse_world *world = guards->guards.world;
    uint32_t tick = guards->game.tick;
    wait_for_frame(in_frames);
    double began = now_micros();
    rig_check(copse_world_client(world), copse_sync(world, false));
    double worst = now_micros() - began;
    worst += runner_tick(guards);
    while (saved_tick(world) < tick) {
        wait_for_frame(in_frames);
        double took = runner_tick(guards);
        worst = took > worst ? took : worst;
    }
    sample(durations, now_micros() - began);
    return worst;
}

static void time_checkpoints_in_frames(runner *guards)
{
    samples usual = {0}, worst = {0}, durations = {0};
    for (int round = 0; round < CHECKPOINTS; round++) {
        for (int i = 0; i < FRAMES_BETWEEN; i++) {
            wait_for_frame(true);
            sample(&usual, runner_tick(guards));
        }
        sample(&worst, worst_tick_of_checkpoint(guards, true, &durations));
    }
    measure("tail_ratio_in_frames", percentile(&worst, 0.5) / percentile(&usual, 0.5));
    ARRAY_FREE(usual);
    ARRAY_FREE(worst);
    ARRAY_FREE(durations);
}

static void time_restore(rig *bench, runner *guards)
{
    rig_check(bench->client, copse_detach(guards->guards.world));
    rig_check(bench->client, copse_restart_daemon(bench->client, false));
    double began = now_micros();
    guards_attach(&guards->guards, bench->client, &guards->game, guards->name, COPSE_TRANSPORT_BEST);
    measure("restore_ms", (now_micros() - began) / 1000);
    copse_world_info info = {.size = sizeof info};
    rig_check(bench->client, copse_get_world_info(guards->guards.world, &info));
    rig_require(info.agents == AGENTS && info.tick == guards->game.tick, "the restored world is not the saved one");
}

void bench_checkpoints(void)
{
    rig bench;
    runner guards;
    rig_start(&bench, 1);
    runner_create(&guards, "lasting", AGENTS);
    pid_t daemon = rig_daemon_pid(&bench);
    double game_before = memory_bytes(getpid()), daemon_before = memory_bytes(daemon), began = now_micros();
    runner_use_copse(&guards, &bench, "guard", COPSE_TRANSPORT_BEST);
    runner_tick(&guards);
    measure("spawn_ms", (now_micros() - began) / 1000);
    while (guards.game.tick < WARM_UP_TICKS)
        runner_tick(&guards);

    samples usual = {0}, worst = {0}, durations = {0}, written = {0};
    for (int round = 0; round < CHECKPOINTS; round++) {
        for (int i = 0; i < TICKS_BETWEEN; i++)
            sample(&usual, runner_tick(&guards));
        double before = bytes_written(daemon);
        sample(&worst, worst_tick_of_checkpoint(&guards, false, &durations));
        sample(&written, bytes_written(daemon) - before);
    }
    double in_game = (memory_bytes(getpid()) - game_before) / AGENTS,
           in_daemon = (memory_bytes(daemon) - daemon_before) / AGENTS;
    measure("checkpoint_worst_tick_us", percentile(&worst, 0.5));
    measure("tail_ratio", percentile(&worst, 0.5) / percentile(&usual, 0.5));
    measure("checkpoint_ms", percentile(&durations, 0.5) / 1000);
    measure("checkpoint_bytes_written", percentile(&written, 0.5));
    measure("bytes_per_agent_in_game", in_game);
    measure("bytes_per_agent", in_game + in_daemon);
    time_checkpoints_in_frames(&guards);
    time_restore(&bench, &guards);
    ARRAY_FREE(usual);
    ARRAY_FREE(worst);
    ARRAY_FREE(durations);
    ARRAY_FREE(written);
    rig_stop(&bench);
    runner_destroy(&guards);
}
