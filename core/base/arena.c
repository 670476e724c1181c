#include "core/base/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK_BYTES = 2048, LARGEST_BLOCK_BYTES = 1 << 20 };

struct arena_block {
    struct arena_block *previous;
    size_t used, capacity;
    alignas(max_align_t) unsigned char bytes[];
};

void *arena_alloc(arena *pool, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        return NULL;
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    struct arena_block *block = pool->last;
    if (!block || block->capacity - block->used < bytes) {
        size_t capacity = block ? block->capacity * 2 : FIRST_BLOCK_BYTES;
        if (capacity > LARGEST_BLOCK_BYTES)
            capacity = LARGEST_BLOCK_BYTES;
        if (capacity < bytes)
            capacity = bytes;
        block = calloc(1, sizeof *block + capacity);
        if (!block)
            return NULL;
        block->previous = pool->last;
        block->capacity = capacity;
        pool->last = block;
    }
    block->used += bytes;
    return block->bytes + block->used - bytes;
}

char *arena_text(arena *pool, const char *text, size_t length)
{
    char *copy = arena_alloc(pool, length + 1, 1);
    if (copy && length)
        memcpy(copy, text, length);
    return copy;
}

void arena_free(arena *pool)
{
    while (pool->last) {
        struct arena_block *block = pool->last;
        pool->last = block->previous;
        free(block);
    }
}
