/* Threads whose work must not hold up ticks. */
#ifndef DAEMON_BASE_BACKGROUND_H
#define DAEMON_BASE_BACKGROUND_H

#include <pthread.h>
#include <sys/resource.h>

enum { BACKGROUND_NICENESS = 10 };

/* For the rest of its life. On Linux these calls concern the calling thread alone. */
static inline void thread_move_to_background(void)
{
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + BACKGROUND_NICENESS);
    pthread_setschedparam(pthread_self(), SCHED_BATCH, &(struct sched_param){0});
}

#endif
