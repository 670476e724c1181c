/* Allocates the memory that ticks read at random. With small pages, a TLB miss costs as much as fetching the bytes, so
 * large amounts are put in huge pages where the system allows. */
#ifndef CORE_BASE_DENSE_H
#define CORE_BASE_DENSE_H

#include "core/base/array.h"

/* A unit is one cache line. With larger units, the starts of equal blocks would compete for one set of the cache. */
enum { DENSE_SLAB_BYTES = 2 << 20, DENSE_UNIT_BYTES = 64, DENSE_SLAB_UNITS = DENSE_SLAB_BYTES / DENSE_UNIT_BYTES };

/* One block, aligned to a cache line. Release it with free. */
void *dense_alloc(size_t size);

typedef struct dense_slab {
    char *memory;
    uint32_t free_units;
    uint32_t refused; /* The smallest request, in units, that did not fit since a block was last freed. */
    bool huge;
    uint64_t taken[DENSE_SLAB_UNITS / 64];
} dense_slab;

/* A pool packs blocks into slabs once their total is large enough. A zeroed pool is empty, and an empty one holds no
 * memory. */
typedef struct dense_pool {
    ARRAY(dense_slab) slabs;
    size_t loose_bytes; /* Of the blocks that lie in no slab. */
} dense_pool;

/* Aligned to a cache line; NULL if memory runs out. */
void *dense_take(dense_pool *pool, size_t size);
/* `size` must be the size that dense_take was given. `block` may be NULL. */
void dense_give_back(dense_pool *pool, void *block, size_t size);

#endif
