/* What the journal costs at a real game's pace, and how long a recovery takes. */
#include "tests/bench/ticks/race.h"

#include <jansson.h>
#include <signal.h>
#include <unistd.h>

enum {
    AGENTS = 100000,
    TURNS = 8,
    FRAMES_PER_TURN = 30,
    /* Nearly the five seconds between two checkpoints, so that the journal is at its longest. */
    FRAMES_BEFORE_THE_KILL = 5000000 / TICK_MICROS * 9 / 10,
};

static double play_frame(runner *paced)
{
    usleep(TICK_MICROS);
    return runner_tick(paced);
}

static double world_figure(const rig *bench, const char *name)
{
    copse_reply reply;
    rig_check(bench->client, copse_request(bench->client, "status", NULL, NULL, &reply));
    json_t *status = json_loads(reply.json, 0, NULL);
    double value = json_number_value(json_object_get(json_array_get(json_object_get(status, "worlds"), 0), name));
    json_decref(status);
    return value;
}

/* From the kill to the end of the next tick. */
static void time_recovery(const rig *bench, runner *paced)
{
    copse_world *world = paced->guards.world;
    rig_check(bench->client, copse_sync(world, true));
    for (double began = now_micros(); now_micros() - began < (double)FRAMES_BEFORE_THE_KILL * TICK_MICROS;)
        play_frame(paced);
    double began = now_micros();
    rig_require(kill(paced->daemon, SIGKILL) == 0, "cannot kill the daemon");
    copse_status status;
    uint32_t ticks = paced->game.tick;
    while ((status = copse_tick(world, TICK_MICROS / 1e6)) == COPSE_ERR_NO_DAEMON)
        usleep(1000);
    rig_check(bench->client, status);
    measure("recovery_ms", (now_micros() - began) / 1000);
    copse_world_info info = {.size = sizeof info};
    rig_check(bench->client, copse_get_world_info(world, &info));
    rig_require(info.tick == ticks + 1 && info.agents == AGENTS, "the recovered world is not the one that was killed");
}

void bench_journal(void)
{
    rig rigs[2];
    runner runners[2], *journaled = &runners[0], *unsaved = &runners[1];
    for (int i = 0; i < 2; i++) {
        rig_start(&rigs[i], 1);
        runner_create(&runners[i], i ? "unsaved_in_frames" : "journaled_in_frames", AGENTS);
        runners[i].guards.persist = i ? COPSE_PERSIST_NONE : COPSE_PERSIST_ALL;
        runner_use_copse(&runners[i], &rigs[i], "guard", COPSE_TRANSPORT_BEST);
        while (runners[i].game.tick < WARM_UP_TICKS)
            runner_tick(&runners[i]);
        rig_check(rigs[i].client, copse_sync(runners[i].guards.world, true));
    }
    double entries = world_figure(rigs, "journal_entry_bytes"), written = world_figure(rigs, "journal_written_bytes"),
           gaps = world_figure(rigs, "journal_gaps");
    double cpu = cpu_micros(journaled->daemon) - cpu_micros(unsaved->daemon);
    for (int turn = 0; turn < 2 * TURNS; turn++)
        for (int frame = 0; frame < FRAMES_PER_TURN; frame++)
            sample(&runners[turn % 2].ticks, play_frame(&runners[turn % 2]));
    const double frames = TURNS * FRAMES_PER_TURN;
    rig_require(world_figure(rigs, "journal_gaps") == gaps, "the journal did not keep up with real frames");
    measure("journal_entry_bytes_per_tick", (world_figure(rigs, "journal_entry_bytes") - entries) / frames);
    measure("journal_written_bytes_per_tick", (world_figure(rigs, "journal_written_bytes") - written) / frames);
    measure("saving_cpu_us_per_tick", (cpu_micros(journaled->daemon) - cpu_micros(unsaved->daemon) - cpu) / frames);
    double with = measure_ticks(journaled->name, &journaled->ticks);
    measure("journal_ratio", with / measure_ticks(unsaved->name, &unsaved->ticks));
    time_recovery(rigs, journaled);
    for (int i = 0; i < 2; i++) {
        rig_stop(&rigs[i]);
        runner_destroy(&runners[i]);
    }
}
