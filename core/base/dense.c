#include "core/base/dense.h"

#include "core/base/bits.h"

#include <sys/mman.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

#ifndef MADV_COLLAPSE
#define MADV_COLLAPSE 25 /* New in Linux 6.1. An older kernel merges the pages later. */
#endif

enum {
    MOST_LOOSE_BYTES = DENSE_SLAB_BYTES / 8,
    LARGEST_PACKED_BYTES = DENSE_SLAB_BYTES / 4,
    NO_RUN = DENSE_SLAB_UNITS,
};

static void *alloc_aligned(size_t alignment, size_t size)
{
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

void *dense_alloc(size_t size)
{
    if (size < DENSE_SLAB_BYTES)
        return alloc_aligned(DENSE_UNIT_BYTES, size);
    void *memory = alloc_aligned(DENSE_SLAB_BYTES, size);
    if (memory)
        (void)madvise(memory, size / DENSE_SLAB_BYTES * DENSE_SLAB_BYTES, MADV_HUGEPAGE);
    return memory;
}

static uint32_t units_of(size_t size)
{
    return (uint32_t)((size + DENSE_UNIT_BYTES - 1) / DENSE_UNIT_BYTES);
}

static uint32_t find_run(const dense_slab *slab, uint32_t units)
{
    for (uint32_t at = 0, run = 0; at < DENSE_SLAB_UNITS; at++) {
        if (slab->taken[at / 64] == UINT64_MAX)
            at |= 63;
        run = bits_has(slab->taken, at) ? 0 : run + 1;
        if (run == units)
            return at + 1 - units;
    }
    return NO_RUN;
}

static void mark_run(dense_slab *slab, uint32_t first, uint32_t units, bool taken)
{
    for (uint32_t at = first; at < first + units; at++)
        bits_put(slab->taken, at, taken);
    slab->free_units = taken ? slab->free_units - units : slab->free_units + units;
}

/* A huge page is resident as a whole, so a slab becomes one only when it is full. These calls are only hints. */
static void make_huge(dense_slab *slab)
{
    slab->huge = true;
    (void)madvise(slab->memory, DENSE_SLAB_BYTES, MADV_HUGEPAGE);
    (void)madvise(slab->memory, DENSE_SLAB_BYTES, MADV_COLLAPSE);
}

static void *take_from(dense_slab *slab, uint32_t units)
{
    if (units >= slab->refused)
        return NULL;
    uint32_t first = find_run(slab, units);
    if (first != NO_RUN) {
        mark_run(slab, first, units, true);
        char *block = slab->memory + (size_t)first * DENSE_UNIT_BYTES;
        ASAN_UNPOISON_MEMORY_REGION(block, (size_t)units * DENSE_UNIT_BYTES);
        return block;
    }
    slab->refused = units;
    if (!slab->huge && slab->free_units < DENSE_SLAB_UNITS / 4)
        make_huge(slab);
    return NULL;
}

static dense_slab *add_slab(dense_pool *pool)
{
    char *memory = alloc_aligned(DENSE_SLAB_BYTES, DENSE_SLAB_BYTES);
    if (!memory || !ARRAY_PUSH(pool->slabs, (dense_slab){memory, DENSE_SLAB_UNITS, .refused = UINT32_MAX})) {
        free(memory);
        return NULL;
    }
    (void)madvise(memory, DENSE_SLAB_BYTES, MADV_NOHUGEPAGE);
    ASAN_POISON_MEMORY_REGION(memory, DENSE_SLAB_BYTES);
    return &pool->slabs.items[pool->slabs.count - 1];
}

void *dense_take(dense_pool *pool, size_t size)
{
    if (!size || size > LARGEST_PACKED_BYTES || (!pool->slabs.count && pool->loose_bytes < MOST_LOOSE_BYTES)) {
        void *block = alloc_aligned(DENSE_UNIT_BYTES, size);
        pool->loose_bytes += block ? size : 0;
        return block;
    }
    ARRAY_EACH (slab, pool->slabs) {
        void *block = take_from(slab, units_of(size));
        if (block)
            return block;
    }
    dense_slab *slab = add_slab(pool);
    return slab ? take_from(slab, units_of(size)) : NULL;
}

static void remove_slab(dense_pool *pool, dense_slab *slab)
{
    free(slab->memory);
    *slab = pool->slabs.items[--pool->slabs.count];
    if (!pool->slabs.count)
        ARRAY_FREE(pool->slabs);
}

void dense_give_back(dense_pool *pool, void *block, size_t size)
{
    ARRAY_EACH (slab, pool->slabs) {
        uintptr_t offset = (uintptr_t)block - (uintptr_t)slab->memory;
        if (offset >= DENSE_SLAB_BYTES)
            continue;
        mark_run(slab, (uint32_t)(offset / DENSE_UNIT_BYTES), units_of(size), false);
        ASAN_POISON_MEMORY_REGION(block, (size_t)units_of(size) * DENSE_UNIT_BYTES);
        slab->refused = UINT32_MAX;
        if (slab->free_units == DENSE_SLAB_UNITS)
            remove_slab(pool, slab);
        return;
    }
    pool->loose_bytes -= block ? size : 0;
    free(block);
}
