/* The share of the machine that a process may use, for choosing how many threads to start, whether to spin and how much
 * to hold in memory. A container usually sees all the cores and memory of its machine, and its cgroup holds it to less.
 * These functions read files. */
#ifndef CORE_BASE_QUOTA_H
#define CORE_BASE_QUOTA_H

#include <stdint.h>

/* The whole cores that the CPU quota pays for, which is at least 1, or UINT32_MAX without a quota. */
uint32_t quota_cores(void);
/* The cores that this thread may run on, or those of the quota if they are fewer. */
uint32_t usable_cores(void);
/* In bytes, or UINT64_MAX without a limit. `root` is the folder that holds /proc and /sys: "" for the system's own. */
uint64_t quota_memory(const char *root);

#endif
