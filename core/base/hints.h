/* Hints to the compiler, for the code that every tick runs. */
#ifndef CORE_BASE_HINTS_H
#define CORE_BASE_HINTS_H

#include <stddef.h>
#include <stdint.h>

#define ALWAYS_INLINE inline __attribute__((always_inline))
/* These two keep a rare path from taking its caller's registers. The second also makes it small rather than fast. */
#define NOINLINE __attribute__((noinline))
#define COLD __attribute__((cold, noinline))

enum { LINE_BYTES = 64 }; /* Of the cache. */

static inline void prefetch(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile(""); /* Or GCC takes a function that only prefetches for one without effect, and drops it. */
}

/* The place need not lie in any object, where adding to a pointer would be undefined. */
static inline void prefetch_at(const void *start, size_t offset)
{
    prefetch((const void *)((uintptr_t)start + offset)); /* NOLINT(performance-no-int-to-ptr) */
}

/* Likewise, for a line that another core will write again. It passes this core's larger caches by, since taking a line
 * back from them can cost the writer far more than a miss. */
static inline void prefetch_in_passing(const void *start, size_t offset)
{
    __builtin_prefetch((const void *)((uintptr_t)start + offset), 0, 0); /* NOLINT(performance-no-int-to-ptr) */
}

#endif
