/* Threads whose work must not hold up ticks. */
#ifndef DAEMON_BASE_BACKGROUND_H
#define DAEMON_BASE_BACKGROUND_H

#include "core/base/clock.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

enum { BACKGROUND_NICENESS = 10 };

/* For the rest of its life. On Linux these calls concern the calling thread alone. */
static inline void thread_move_to_background(void)
{
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + BACKGROUND_NICENESS);
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
}

/* Whatever a thread's priority, Linux may let a tick wait for the rest of its time slice, which is longer than the
 * tick. So long work offers its core between its steps; but only up to a deadline on the monotonic clock, since a busy
 * machine would always take it. */
static inline void thread_give_way_until(int64_t deadline)
{
    if (deadline && clock_micros(CLOCK_MONOTONIC) < deadline)
        sched_yield();
}

#endif
