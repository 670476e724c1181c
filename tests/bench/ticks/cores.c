/* How many cores two threads really get. A virtual machine's two CPUs may be two threads of one core, and its host may
 * change that at any time. */
#include "tests/bench/ticks/rig.h"

#include <pthread.h>

enum {
    START_MICROS = 3000, /* By then a daemon has stopped spinning. */
    WINDOW_MICROS = 1000,
    SUMS_PER_STEP = 2000,
};

typedef struct window {
    double start, steps;
} window;

/* Sums that do not wait for each other, so that one thread keeps a whole core busy. */
static void take_step(void)
{
    uint64_t a = 1, b = 2, c = 3, d = 4;
#pragma GCC unroll 4
    for (int i = 0; i < SUMS_PER_STEP; i++) {
        a += 3, b += 5, c += 7, d += 9;
        __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c), "+r"(d));
    }
}

static void *count_steps(void *argument)
{
    window *own = argument;
    double steps = 0;
    for (double now; (now = now_micros()) < own->start + WINDOW_MICROS; steps += now >= own->start)
        take_step();
    own->steps = steps;
    return NULL;
}

double cores_of_two_threads(void)
{
    window alone = {now_micros() + START_MICROS, 0};
    count_steps(&alone);
    window first = {now_micros() + START_MICROS, 0}, second = first;
    pthread_t thread;
    rig_require(pthread_create(&thread, NULL, count_steps, &second) == 0, "cannot start a thread");
    count_steps(&first);
    pthread_join(thread, NULL);
    return alone.steps ? (first.steps + second.steps) / alone.steps : 0;
}
