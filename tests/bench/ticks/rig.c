#include "tests/bench/ticks/rig.h"

#include "core/base/file.h"

#include <ftw.h>
#include <jansson.h>
#include <stdio.h>
#include <time.h>

void rig_require(bool condition, const char *message)
{
    if (condition)
        return;
    fprintf(stderr, "bench: %s\n", message);
    exit(1);
}

void rig_check(const copse_client *client, copse_status status)
{
    if (status != COPSE_OK)
        rig_require(false, copse_error_text(client));
}

void *rig_memory(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    rig_require(memory, "out of memory");
    explicit_bzero(memory, count * size);
    return memory;
}

void rig_start(rig *bench, uint32_t workers)
{
    strcpy(bench->folder, "/var/tmp/copse-bench-XXXXXX");
    rig_require(mkdtemp(bench->folder), "cannot make a folder in /var/tmp");
    copse_client_def def = {.size = sizeof def,
                            .timeout_ms = 120000,
                            .endpoint = bench->folder,
                            .private_daemon = true,
                            .workers = workers};
    copse_status status = copse_connect(&def, &bench->client);
    rig_check(bench->client, status);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

void rig_stop(rig *bench)
{
    copse_disconnect(bench->client);
    nftw(bench->folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

pid_t rig_daemon_pid(const rig *bench)
{
    copse_reply reply;
    rig_check(bench->client, copse_request(bench->client, "status", NULL, NULL, &reply));
    json_t *status = json_loads(reply.json, 0, NULL);
    pid_t pid = (pid_t)json_integer_value(json_object_get(status, "pid"));
    json_decref(status);
    rig_require(pid, "the daemon's status has no pid");
    return pid;
}

copse_actor rig_spawn(copse_world *world, uint32_t index, const char *tree, copse_vec3 position, copse_vec3 forward)
{
    copse_actor_def body = {.size = sizeof body, .id = index + 1, .position = position, .forward = forward};
    copse_agent_def mind = {.size = sizeof mind, .tree = copse_name_of(world, tree), .user = index};
    copse_actor actor;
    rig_check(copse_world_client(world), copse_add_actor(world, &body, &actor));
    rig_check(copse_world_client(world), copse_add_agent(world, actor, &mind));
    return actor;
}

static double read_clock(clockid_t clock)
{
    struct timespec time = {0};
    rig_require(clock_gettime(clock, &time) == 0, "cannot read a clock");
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

double now_micros(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

double cpu_micros(pid_t process)
{
    clockid_t clock;
    rig_require(clock_getcpuclockid(process, &clock) == 0, "cannot find a process's clock");
    return read_clock(clock);
}

static double process_figure(pid_t process, const char *file, const char *label)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", process, file);
    buffer text = {0};
    error err;
    rig_require(file_read(path, SIZE_MAX, &text, &err), err.text);
    const char *found = strstr(buffer_text(&text), label);
    rig_require(found, "a figure is missing under /proc");
    double value = found ? strtod(found + strlen(label), NULL) : 0;
    buffer_free(&text);
    return value;
}

double memory_bytes(pid_t process)
{
    return 1024 * (process_figure(process, "smaps_rollup", "Pss_Anon:") +
                   process_figure(process, "smaps_rollup", "Pss_Shmem:"));
}

double bytes_written(pid_t process)
{
    return process_figure(process, "io", "wchar:");
}

void measure(const char *name, double value)
{
    printf(value < 1000 ? "%s %.3g\n" : "%s %.0f\n", name, value);
    fflush(stdout);
}

double measure_ticks(const char *name, samples *taken)
{
    double median = percentile(taken, 0.5);
    printf("%s", name);
    measure("_us", median);
    printf("%s", name);
    measure("_p99_us", percentile(taken, 0.99));
    ARRAY_FREE(*taken);
    return median;
}
