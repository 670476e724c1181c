/* Real time, in microseconds. The engine never reads it. */
#ifndef CORE_BASE_CLOCK_H
#define CORE_BASE_CLOCK_H

#include "core/base/limits.h"

#include <time.h>

static inline int64_t clock_micros(clockid_t which)
{
    struct timespec time = {0};
    clock_gettime(which, &time);
    return time.tv_sec * MICROS_PER_SECOND + time.tv_nsec / 1000;
}

static inline struct timespec timespec_of(int64_t micros)
{
    return (struct timespec){micros / MICROS_PER_SECOND, micros % MICROS_PER_SECOND * 1000};
}

/* 0 stands for no deadline. */
static inline int64_t earlier_deadline(int64_t a, int64_t b)
{
    return !a || (b && b < a) ? b : a;
}

#endif
