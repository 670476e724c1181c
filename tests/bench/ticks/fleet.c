/* What a fleet costs a tick and its database, and how long a world takes to move. The database runs on this machine. */
#include "core/base/file.h"
#include "tests/bench/ticks/race.h"
#include "tests/support/postgres.h"

#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { AGENTS = 2000, MANY_AGENTS = 100000, TURNS = 8, FRAMES_PER_TURN = 30, WORLDS = 20, LOADED_FRAMES = 300 };

static postgres server;

static double ask_number(const char *query)
{
    buffer answer = {0};
    rig_require(postgres_ask(&server, query, &answer), buffer_text(&answer));
    double number = strtod(buffer_text(&answer), NULL);
    buffer_free(&answer);
    return number;
}

/* Of all the server's processes that last. */
static double database_cpu_micros(void)
{
    buffer answer = {0};
    postgres_ask(&server, "SELECT pid FROM pg_stat_activity WHERE pid != pg_backend_pid() AND backend_type !~ 'worker'",
                 &answer);
    double micros = 0;
    for (char *rest = (char *)buffer_text(&answer); *rest; rest += *rest == ';')
        micros += cpu_micros((pid_t)strtol(rest, &rest, 10));
    buffer_free(&answer);
    return micros;
}

/* A private daemon takes no options, so it is started through a script that adds one. */
static void start_host(rig *host)
{
    buffer script = {0}, path = {0};
    buffer_printf(&script, "#!/bin/sh\nexec copsed \"$@\" --fleet '");
    postgres_put_uri(&server, NULL, &script);
    buffer_printf(&script, "'\n");
    buffer_printf(&path, "%s/copsed", server.folder);
    rig_require(file_write(buffer_text(&path), buffer_span(&script), NULL) && chmod(buffer_text(&path), 0700) == 0 &&
                    setenv("COPSE_DAEMON", buffer_text(&path), true) == 0,
                "cannot write the script that starts a host");
    rig_start(host, 1);
    unsetenv("COPSE_DAEMON");
    buffer_free(&script);
    buffer_free(&path);
}

static void start_runner(runner *made, const rig *host, const char *name, uint32_t agents)
{
    runner_create(made, name, agents);
    runner_use_copse(made, host, "guard", COPSE_TRANSPORT_BEST);
    while (made->game.tick < WARM_UP_TICKS)
        runner_tick(made);
    rig_check(host->client, copse_sync(made->guards.world, true));
}

static void time_ticks(const rig *host)
{
    rig alone;
    runner runners[2];
    rig_start(&alone, 1);
    start_runner(&runners[0], host, "in_a_fleet", AGENTS);
    start_runner(&runners[1], &alone, "without_a_fleet", AGENTS);
    for (int turn = 0; turn < 2 * TURNS; turn++) {
        for (int frame = 0; frame < FRAMES_PER_TURN; frame++) {
            usleep(TICK_MICROS);
            sample(&runners[turn % 2].ticks, runner_tick(&runners[turn % 2]));
        }
    }
    double with = measure_ticks(runners[0].name, &runners[0].ticks);
    measure("fleet_ratio", with / measure_ticks(runners[1].name, &runners[1].ticks));
    samples syncs = {0};
    for (int i = 0; i < FRAMES_PER_TURN; i++) {
        runner_tick(&runners[0]);
        double began = now_micros();
        rig_check(host->client, copse_sync(runners[0].guards.world, true));
        sample(&syncs, now_micros() - began);
    }
    measure_ticks("fleet_sync", &syncs);
    rig_check(host->client, copse_detach(runners[0].guards.world));
    rig_stop(&alone);
    runner_destroy(&runners[0]);
    runner_destroy(&runners[1]);
}

static void measure_load(const rig *host)
{
    static const char log_position[] = "SELECT pg_current_wal_lsn() - '0/0'";
    static runner runners[WORLDS];
    static char names[WORLDS][16];
    for (int i = 0; i < WORLDS; i++) {
        snprintf(names[i], sizeof names[i], "zone%d", i);
        start_runner(&runners[i], host, names[i], AGENTS);
    }
    double written = ask_number(log_position), cpu = database_cpu_micros(), began = now_micros();
    for (int frame = 1; frame <= LOADED_FRAMES; frame++) {
        for (int i = 0; i < WORLDS; i++)
            runner_tick(&runners[i]);
        double rest = began + (double)frame * TICK_MICROS - now_micros();
        usleep(rest > 0 ? (useconds_t)rest : 0);
    }
    double world_seconds = WORLDS * (now_micros() - began) / 1e6;
    measure("fleet_wal_bytes_per_world_second", (ask_number(log_position) - written) / world_seconds);
    measure("fleet_cpu_us_per_world_second", (database_cpu_micros() - cpu) / world_seconds);
    for (int i = 0; i < WORLDS; i++) {
        rig_check(host->client, copse_detach(runners[i].guards.world));
        runner_destroy(&runners[i]);
    }
}

/* From the leave or the kill to the end of the first tick on the other host. */
static void time_move(const rig *from, const rig *to, const char *name, uint32_t agents, bool kills)
{
    runner moved;
    start_runner(&moved, from, name, agents);
    double began = now_micros();
    if (kills)
        rig_require(kill(moved.daemon, SIGKILL) == 0, "cannot kill the daemon");
    else
        rig_check(from->client, copse_detach(moved.guards.world));
    guards_attach(&moved.guards, to->client, &moved.game, name, COPSE_TRANSPORT_BEST);
    rig_check(to->client, copse_tick(moved.guards.world, TICK_MICROS / 1e6));
    measure(name, (now_micros() - began) / 1000);
    copse_world_info info = {.size = sizeof info};
    rig_check(to->client, copse_get_world_info(moved.guards.world, &info));
    rig_require(info.tick == WARM_UP_TICKS + 1 && info.agents == agents, "the world has not moved whole");
    rig_check(to->client, copse_detach(moved.guards.world));
    runner_destroy(&moved);
}

void bench_fleet(void)
{
    rig_require(postgres_is_installed() && postgres_create(&server) && postgres_fill(&server, NULL) &&
                    postgres_start(&server, true),
                "cannot start PostgreSQL");
    rig hosts[2];
    start_host(&hosts[0]);
    start_host(&hosts[1]);
    time_ticks(&hosts[0]);
    measure_load(&hosts[0]);
    time_move(&hosts[0], &hosts[1], "fleet_move_ms", AGENTS, false);
    time_move(&hosts[0], &hosts[1], "fleet_move_100k_ms", MANY_AGENTS, false);
    time_move(&hosts[0], &hosts[1], "fleet_takeover_ms", AGENTS, true);
    rig_stop(&hosts[0]);
    rig_stop(&hosts[1]);
    postgres_destroy(&server);
}
