#include "tests/support/allocation.h"

#include <stdatomic.h>
#include <stddef.h>

static _Thread_local uint64_t made, failing;
static atomic_int_fast64_t left_anywhere; /* The allocation that finds 1 fails. */

uint64_t allocation_count(void)
{
    return made;
}

void allocation_fail(uint64_t nth)
{
    failing = made + nth;
}

bool allocation_failed(void)
{
    bool happened = failing && made >= failing;
    failing = 0;
    return happened;
}

void allocation_fail_anywhere(uint64_t nth)
{
    left_anywhere = (int64_t)nth;
}

bool allocation_failed_anywhere(void)
{
    return atomic_exchange(&left_anywhere, 0) <= 0;
}

static bool fails(void)
{
    /* Relaxed, so that it orders nothing that a sanitizer should find unordered. */
    return ++made == failing || (atomic_load_explicit(&left_anywhere, memory_order_relaxed) > 0 &&
                                 atomic_fetch_sub_explicit(&left_anywhere, 1, memory_order_relaxed) == 1);
}

#define WRAP(name, parameters, arguments)                                                                              \
    void *__real_##name parameters;                                                                                    \
    void *__wrap_##name parameters;                                                                                    \
    void *__wrap_##name parameters                                                                                     \
    {                                                                                                                  \
        return fails() ? NULL : __real_##name arguments;                                                               \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))
WRAP(reallocarray, (void *old, size_t count, size_t size), (old, count, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
WRAP(strdup, (const char *text), (text))
WRAP(strndup, (const char *text, size_t most), (text, most))
