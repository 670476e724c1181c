#include "daemon/base/heap.h"

#include "core/base/clock.h"

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>

enum {
    HEAP_COUNT = 2,
    USUAL_THRESHOLD_BYTES = 1 << 20,
    MOST_THRESHOLD_BYTES = 32 << 20, /* The most that glibc accepts. */
    /* When so many large exchanges come within a second, the thresholds rise to a multiple of their size. They fall
     * again once that has not happened for a while. */
    LARGE_EXCHANGE_BYTES = USUAL_THRESHOLD_BYTES / 2,
    OFTEN_PER_SECOND = 8,
    EXCHANGES_PER_THRESHOLD = 4,
    RAISED_MICROS = 10000000,
    /* A trim locks each heap in turn. So trims are at least a second apart, and get at most this part of a core. */
    SHARES_OF_A_CORE = 500
};

static struct {
    pthread_mutex_t lock;
    size_t threshold;
    int64_t raised_until;
    int64_t second_began;
    unsigned large_exchanges; /* Since then. */
} tuning = {.lock = PTHREAD_MUTEX_INITIALIZER};

static _Atomic int64_t may_trim_at;

static void set_thresholds(size_t bytes)
{
    if (bytes == tuning.threshold)
        return;
    tuning.threshold = bytes;
    mallopt(M_MMAP_THRESHOLD, (int)bytes);
    mallopt(M_TRIM_THRESHOLD, (int)bytes);
}

/* Gathering pages into huge ones (core/base/dense.c) would ignore the system's choice of "never". */
static void respect_huge_page_setting(void)
{
    char choice[64] = "";
    FILE *setting = fopen("/sys/kernel/mm/transparent_hugepage/enabled", "re");
    if (!setting)
        return;
    if (fgets(choice, sizeof choice, setting) && strstr(choice, "[never]"))
        prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
    (void)fclose(setting);
}

void heap_configure(void)
{
    /* Each heap keeps its own free memory, and by default every new thread would get one. Ticks allocate nothing. */
    mallopt(M_ARENA_MAX, HEAP_COUNT);
    /* Small blocks are merged as they are freed. Otherwise the million of a long list would be merged by whichever
     * thread next asks for a large one, and a tick could wait 50 ms for that. */
    mallopt(M_MXFAST, 0);
    set_thresholds(USUAL_THRESHOLD_BYTES);
    respect_huge_page_setting();
}

void heap_note_exchange(size_t bytes)
{
    if (bytes < LARGE_EXCHANGE_BYTES)
        return;
    int64_t now = clock_micros(CLOCK_MONOTONIC);
    pthread_mutex_lock(&tuning.lock);
    if (now - tuning.second_began > MICROS_PER_SECOND) {
        tuning.second_began = now;
        tuning.large_exchanges = 0;
    }
    if (++tuning.large_exchanges >= OFTEN_PER_SECOND) {
        size_t wanted = EXCHANGES_PER_THRESHOLD * bytes;
        if (bytes > tuning.threshold / 2)
            set_thresholds(wanted < MOST_THRESHOLD_BYTES ? wanted : MOST_THRESHOLD_BYTES);
        tuning.raised_until = now + RAISED_MICROS;
    }
    pthread_mutex_unlock(&tuning.lock);
}

void heap_trim(void)
{
    int64_t now = clock_micros(CLOCK_MONOTONIC), began = clock_micros(CLOCK_THREAD_CPUTIME_ID);
    may_trim_at = now + MICROS_PER_SECOND;
    pthread_mutex_lock(&tuning.lock);
    if (now > tuning.raised_until)
        set_thresholds(USUAL_THRESHOLD_BYTES);
    pthread_mutex_unlock(&tuning.lock);
    malloc_trim(0);
    int64_t pause = SHARES_OF_A_CORE * (clock_micros(CLOCK_THREAD_CPUTIME_ID) - began);
    if (pause > MICROS_PER_SECOND)
        may_trim_at = now + pause;
}

void heap_trim_if_due(void)
{
    if (clock_micros(CLOCK_MONOTONIC) >= may_trim_at)
        heap_trim();
}
