/* Hints to the compiler, for the code that every tick runs. */
#ifndef CORE_BASE_HINTS_H
#define CORE_BASE_HINTS_H

#include <stddef.h>
#include <stdint.h>

#define ALWAYS_INLINE inline __attribute__((always_inline))
/* These two move a rare path out of its caller, whose registers it would use. The second also optimises it for size. */
#define NOINLINE __attribute__((noinline))
#define COLD __attribute__((cold, noinline))

enum { LINE_BYTES = 64 }; /* The size of a cache line. */

static inline void prefetch(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile(""); /* Without this, GCC drops a function that only prefetches, as having no effect. */
}

/* The address is computed as an integer, because it may lie outside any object, where pointer arithmetic is
 * undefined. */
static inline void prefetch_at(const void *start, size_t offset)
{
    prefetch((const void *)((uintptr_t)start + offset)); /* NOLINT(performance-no-int-to-ptr) */
}

static inline void prefetch_bytes(const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += LINE_BYTES)
        prefetch_at(start, at);
}

/* Like prefetch_at, for a line that another core will write again. It bypasses this core's larger caches, because
 * taking a line back from them can cost the writer far more than a miss. */
static inline void prefetch_in_passing(const void *start, size_t offset)
{
    __builtin_prefetch((const void *)((uintptr_t)start + offset), 0, 0); /* NOLINT(performance-no-int-to-ptr) */
}

#endif
