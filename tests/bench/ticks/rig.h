/* What the benchmarks share: a daemon, clocks, statistics and output. Any failure ends the program. */
#ifndef TESTS_BENCH_TICKS_RIG_H
#define TESTS_BENCH_TICKS_RIG_H

#include "tests/support/samples.h"

#include <copse.h>
#include <sys/types.h>

enum { WARM_UP_TICKS = 60, TIMED_TICKS = 600 };

void rig_require(bool condition, const char *message);
void rig_check(const copse_client *client, copse_status status);
/* Zeroed and resident. */
void *rig_memory(size_t count, size_t size);

/* A daemon with default settings, on a new folder on disk. */
typedef struct rig {
    copse_client *client;
    char folder[64];
} rig;

void rig_start(rig *bench, uint32_t workers);
void rig_stop(rig *bench);
pid_t rig_daemon_pid(const rig *bench);
copse_actor rig_spawn(copse_world *world, uint32_t index, const char *tree, copse_vec3 position, copse_vec3 forward);

double now_micros(void);
double cpu_micros(pid_t process);
/* Its anonymous memory and its share of shared memory. */
double memory_bytes(pid_t process);
double bytes_written(pid_t process);

/* What two threads get done at this moment, over what one does. */
double cores_of_two_threads(void);

/* Prints a `name value` line. */
void measure(const char *name, double value);
/* NAME_us and NAME_p99_us. Frees the samples and returns the median. */
double measure_ticks(const char *name, samples *taken);

/* The parts. */
void bench_guards(void);
void bench_checkpoints(void);
void bench_growth(void);
void bench_variants(void);
void bench_latency(void);
void bench_frames(void);
void bench_journal(void);
void bench_fleet(void);
void bench_worlds(void);
void bench_checks(void);
void bench_groups(void);
void bench_looks(void);
void bench_reloads(void);
void bench_bindings(void);

#endif
