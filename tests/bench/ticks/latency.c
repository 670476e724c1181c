/* Ticks with little to do, against the cheapest request that ZeroMQ can carry. */
#include "tests/bench/ticks/race.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zmq.h>

enum { ROUND_TRIPS = 5000, IDLE_AGENTS = 100000, SMALL_AGENTS = 100, QUIET_SECONDS = 2, TIMEOUT_MS = 5000 };

/* The side with `taken` asks and times; the other echoes. */
static void exchange(const char *endpoint, samples *taken)
{
    void *context = zmq_ctx_new(), *socket = zmq_socket(context, taken ? ZMQ_REQ : ZMQ_REP);
    int timeout = TIMEOUT_MS;
    zmq_setsockopt(socket, ZMQ_RCVTIMEO, &timeout, sizeof timeout);
    zmq_setsockopt(socket, ZMQ_LINGER, &timeout, sizeof timeout);
    rig_require((taken ? zmq_connect : zmq_bind)(socket, endpoint) == 0, "cannot open a ZeroMQ socket");
    for (int i = 0; i < ROUND_TRIPS; i++) {
        char message[8] = "";
        double began = now_micros();
        bool carried = (!taken || zmq_send(socket, message, sizeof message, 0) > 0) &&
                       zmq_recv(socket, message, sizeof message, 0) > 0 &&
                       (taken || zmq_send(socket, message, sizeof message, 0) > 0);
        rig_require(carried, "a ZeroMQ round trip failed");
        if (taken)
            sample(taken, now_micros() - began);
    }
    zmq_close(socket);
    zmq_ctx_term(context);
}

static double time_round_trip(void)
{
    char folder[] = "/tmp/copse-bench-XXXXXX", endpoint[64];
    rig_require(mkdtemp(folder), "cannot make a folder in /tmp");
    snprintf(endpoint, sizeof endpoint, "ipc://%s/echo", folder);
    pid_t child = fork();
    rig_require(child >= 0, "cannot fork");
    samples taken = {0};
    exchange(endpoint, child ? &taken : NULL);
    if (!child)
        _exit(0);
    waitpid(child, NULL, 0);
    unlink(endpoint + sizeof "ipc://" - 1);
    rmdir(folder);
    return measure_ticks("round_trip", &taken);
}

static double time_idle_world(const rig *bench)
{
    static const char *const tree = "{tree: idle, root: {type: sequence, children: [{type: wait, duration: 100000}]}}";
    copse_world_def def = {.size = sizeof def, .name = "idle"};
    copse_world *world;
    rig_check(bench->client, copse_push_tree_texts(bench->client, &tree, 1));
    rig_check(bench->client, copse_attach(bench->client, &def, &world));
    for (uint32_t i = 0; i < IDLE_AGENTS; i++)
        rig_spawn(world, i, "idle", (copse_vec3){0}, (copse_vec3){0});
    samples taken = {0};
    for (int i = 0; i < WARM_UP_TICKS + ROUND_TRIPS; i++) {
        double began = now_micros();
        rig_check(bench->client, copse_tick(world, TICK_MICROS / 1e6));
        if (i >= WARM_UP_TICKS)
            sample(&taken, now_micros() - began);
    }
    rig_check(bench->client, copse_sync(world, true));
    return measure_ticks("idle", &taken);
}

void bench_latency(void)
{
    double round_trip = time_round_trip();
    rig bench;
    rig_start(&bench, 0);
    measure("idle_ratio", time_idle_world(&bench) / round_trip);

    pid_t daemon = rig_daemon_pid(&bench);
    double before = cpu_micros(daemon);
    sleep(QUIET_SECONDS);
    measure("quiet_daemon_cpu_percent", (cpu_micros(daemon) - before) / (QUIET_SECONDS * 1e4));

    runner small;
    runner_create(&small, "small", SMALL_AGENTS);
    runner_use_copse(&small, &bench, "guard", COPSE_TRANSPORT_BEST);
    while (small.game.tick < WARM_UP_TICKS + ROUND_TRIPS) {
        double took = runner_tick(&small);
        if (small.game.tick > WARM_UP_TICKS)
            sample(&small.ticks, took);
    }
    measure("small_ratio", measure_ticks("small", &small.ticks) / round_trip);

    /* A real game's ticks are far apart, so the daemon has gone to sleep before each. */
    for (int i = 0; i < TIMED_TICKS; i++) {
        usleep(1000);
        sample(&small.ticks, runner_tick(&small));
    }
    measure_ticks("small_after_sleep", &small.ticks);
    rig_stop(&bench);
    runner_destroy(&small);
}
