#include "tests/support/allocation.h"

#include <stddef.h>

static _Thread_local uint64_t made, failing;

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

#define WRAP(name, parameters, arguments)                                                                              \
    void *__real_##name parameters;                                                                                    \
    void *__wrap_##name parameters;                                                                                    \
    void *__wrap_##name parameters                                                                                     \
    {                                                                                                                  \
        return ++made == failing ? NULL : __real_##name arguments;                                                     \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))
WRAP(reallocarray, (void *old, size_t count, size_t size), (old, count, size))
WRAP(strdup, (const char *text), (text))
