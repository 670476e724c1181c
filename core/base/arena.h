/* An arena holds many allocations that are all freed together. A zeroed arena is empty. */
#ifndef CORE_BASE_ARENA_H
#define CORE_BASE_ARENA_H

#include <stddef.h>

typedef struct arena {
    struct arena_block *last;
} arena;

/* Zeroed and aligned for any type. NULL only when memory runs out, also for a count of 0. */
void *arena_alloc(arena *pool, size_t count, size_t size);
/* A copy with a NUL after it. */
char *arena_text(arena *pool, const char *text, size_t length);
void arena_free(arena *pool);

#endif
