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
    FIRST_THRESHOLD_BYTES = 1 << 20,
    MOST_THRESHOLD_BYTES = 32 << 20, /* The most that glibc accepts. */
    /* The thresholds rise when so many exchanges within a second take more than half of them. */
    OFTEN_PER_SECOND = 8,
    EXCHANGES_PER_THRESHOLD = 4
};

static _Atomic size_t threshold = FIRST_THRESHOLD_BYTES;

/* The large exchanges of the current second. */
static struct {
    pthread_mutex_t lock;
    int64_t began;
    unsigned count;
} recent = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void set_thresholds(size_t bytes)
{
    threshold = bytes < MOST_THRESHOLD_BYTES ? bytes : MOST_THRESHOLD_BYTES;
    mallopt(M_MMAP_THRESHOLD, (int)threshold);
    mallopt(M_TRIM_THRESHOLD, (int)threshold);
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
    set_thresholds(FIRST_THRESHOLD_BYTES);
    respect_huge_page_setting();
}

void heap_note_exchange(size_t bytes)
{
    if (bytes <= threshold / 2 || threshold == MOST_THRESHOLD_BYTES)
        return;
    int64_t now = clock_micros(CLOCK_MONOTONIC);
    pthread_mutex_lock(&recent.lock);
    if (now - recent.began > MICROS_PER_SECOND) {
        recent.began = now;
        recent.count = 0;
    }
    if (++recent.count == OFTEN_PER_SECOND) {
        set_thresholds(EXCHANGES_PER_THRESHOLD * bytes);
        recent.count = 0;
    }
    pthread_mutex_unlock(&recent.lock);
}
