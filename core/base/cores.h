/* Counts the cores that a process can keep busy, for choosing how many threads to start and whether to spin. A
 * container usually sees every core of its machine, and is held to a share of their time by its cgroup's CPU quota. */
#ifndef CORE_BASE_CORES_H
#define CORE_BASE_CORES_H

#include <stdint.h>

/* The whole cores that the quota pays for, which is at least 1, or UINT32_MAX without a quota. It reads files. */
uint32_t quota_cores(void);
/* The cores that this thread may run on, or those of the quota if they are fewer. */
uint32_t usable_cores(void);

#endif
