/* Counts the cores of the machine, for choosing how many threads to start. */
#ifndef CORE_BASE_CORES_H
#define CORE_BASE_CORES_H

#include <sched.h>
#include <stdint.h>
#include <unistd.h>

/* Returns the number of cores that this thread may run on, which is at least 1. */
static inline uint32_t usable_cores(void)
{
    cpu_set_t cores;
    /* sched_getaffinity fails on a machine with more cores than the set holds. */
    long count = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (uint32_t)count : 1;
}

#endif
