/* What a step back in the view's timeline takes, in the demo's world while the demo plays on. No step back can go on
 * from the one before, so each starts at a keyframe. The steps are spread over the kept past, and the worst is the one
 * that lies farthest after its keyframe. It runs from the project's root, with the demo built beside it. */
#include "cli/output/json.h"
#include "core/base/clock.h"
#include "core/base/file.h"
#include "tests/support/samples.h"

#include <copse.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* The demo kills its daemon at tick 300, so the past reaches across a recovery. */
enum { PLAYED_TICKS = 620, STEPS = 31, MOST_TRIES = 300, PATIENCE_MICROS = 300000000 };

static pid_t demo;

static void stop_demo(void)
{
    kill(-demo, SIGINT);
    waitpid(demo, NULL, 0);
}

static void require(bool condition, const char *message)
{
    if (condition)
        return;
    fprintf(stderr, "past: %s\n", message);
    exit(1);
}

/* Returns its output, which has to stay open. */
static FILE *start_demo(const char *build)
{
    int ends[2];
    require(pipe2(ends, O_CLOEXEC) == 0 && (demo = fork()) >= 0, "cannot start the demo");
    if (!demo) {
        setpgid(0, 0);
        dup2(ends[1], STDOUT_FILENO);
        setenv("WATCH", "1", 1);
        execl("examples/hunt/run", "run", build, NULL);
        _exit(127);
    }
    close(ends[1]);
    require(atexit(stop_demo) == 0, "out of memory");
    return fdopen(ends[0], "r");
}

/* NULL while the daemon is away. */
static json_t *ask(copse_client *client, const char *operation, const char *arguments)
{
    copse_reply reply;
    copse_status status = copse_request(client, operation, arguments, NULL, &reply);
    require(!status || status == COPSE_ERR_NO_DAEMON, copse_error_text(client));
    return status ? NULL : json_loads(reply.json, 0, NULL);
}

static void await_past(copse_client *client)
{
    int64_t deadline = clock_micros(CLOCK_MONOTONIC) + PATIENCE_MICROS;
    for (long long tick = 0; tick < PLAYED_TICKS; usleep(200000)) {
        json_t *past = ask(client, "world.past", "{\"world\": \"demo\"}");
        tick = member_integer(past, "last_tick");
        if (tick >= PLAYED_TICKS)
            printf("demo_history_bytes_per_tick %lld\n", member_integer(past, "bytes") / tick);
        json_decref(past);
        require(clock_micros(CLOCK_MONOTONIC) < deadline, "the demo does not tick");
    }
}

/* The CPU time of the daemon's thread for looking back, which other load on the machine does not add to. */
static double lookback_cpu_ms(copse_client *client)
{
    char pattern[64];
    json_t *status = ask(client, "status", NULL);
    snprintf(pattern, sizeof pattern, "/proc/%lld/task/*/", member_integer(status, "pid"));
    json_decref(status);
    glob_t threads = {0};
    double nanos = 0;
    glob(pattern, 0, NULL, &threads);
    for (size_t i = 0; i < threads.gl_pathc; i++) {
        buffer text = {0};
        for (const char *const *file = (const char *const[]){"comm", "schedstat", NULL}; *file; file++) {
            char path[PATH_MAX];
            snprintf(path, sizeof path, "%s%s", threads.gl_pathv[i], *file);
            file_read(path, 4096, &text, NULL);
        }
        (void)sscanf(buffer_text(&text), "copse-lookback %lf", &nanos);
        buffer_free(&text);
    }
    globfree(&threads);
    return nanos / 1e6;
}

/* It tries again if the demo kills its daemon meanwhile. `cpu` may be NULL. */
static void time_frame(copse_client *client, int tick, samples *real, samples *cpu)
{
    char arguments[100];
    snprintf(arguments, sizeof arguments, "{\"world\": \"demo\", \"actor\": 0, \"at\": %d}", tick);
    for (int tries = 0; tries < MOST_TRIES; tries++, usleep(200000)) {
        double cpu_before = lookback_cpu_ms(client);
        int64_t began = clock_micros(CLOCK_MONOTONIC);
        json_t *frame = ask(client, "agent.frame", arguments);
        if (!frame)
            continue;
        sample(real, (double)(clock_micros(CLOCK_MONOTONIC) - began) / 1000);
        if (cpu)
            sample(cpu, lookback_cpu_ms(client) - cpu_before);
        require(member_integer(frame, "tick") == tick && member_integer(frame, "count") > 0,
                "the frame is not that of its tick");
        json_decref(frame);
        return;
    }
    require(false, "the daemon has not come back");
}

int main(int argc, char **argv)
{
    (void)argc;
    FILE *output = start_demo(dirname(dirname(argv[0])));
    char line[300], folder[200] = "";
    while (output && !*folder && fgets(line, sizeof line, output))
        (void)sscanf(line, " export COPSE_ENDPOINT=%199s", folder);
    copse_client *client;
    require(*folder &&
                !copse_connect(&(copse_client_def){sizeof(copse_client_def), 60000, .endpoint = folder}, &client),
            "the demo has not started");
    await_past(client);
    samples back = {0}, back_cpu = {0}, forth = {0};
    for (int step = STEPS; step; step--) {
        time_frame(client, step * (PLAYED_TICKS / STEPS) - 1, &back, &back_cpu);
        time_frame(client, step * (PLAYED_TICKS / STEPS), &forth, NULL);
    }
    printf("step_back_ms %.1f\nstep_back_worst_ms %.1f\n", percentile(&back, 0.5), percentile(&back, 1));
    printf("step_back_worst_cpu_ms %.1f\n", percentile(&back_cpu, 1));
    printf("step_forth_ms %.1f\n", percentile(&forth, 0.5));
    ARRAY_FREE(back);
    ARRAY_FREE(back_cpu);
    ARRAY_FREE(forth);
    copse_disconnect(client);
    return 0;
}
