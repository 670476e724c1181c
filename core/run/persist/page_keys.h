/* How a simulation's pages are numbered. Each page but that of loose cooldowns starts with CODEC_VERSION. */
#ifndef CORE_RUN_PERSIST_PAGE_KEYS_H
#define CORE_RUN_PERSIST_PAGE_KEYS_H

#include <stdint.h>

/* Stored. Restoring goes in this order. */
typedef enum page_kind {
    PAGE_CLOCK,
    PAGE_BODIES,
    PAGE_POSITIONS,
    PAGE_FORWARDS,
    PAGE_AGENTS,
    PAGE_LOOSE_COOLDOWNS,
    PAGE_GROUPS,
    PAGE_SENSED_BODIES,
    PAGE_CROWD,
} page_kind;

enum { PAGE_KIND_SHIFT = 40 };

static inline int64_t page_key(page_kind kind, uint64_t number)
{
    return (int64_t)((uint64_t)kind << PAGE_KIND_SHIFT | number);
}

static inline uint64_t page_kind_of(int64_t key)
{
    return (uint64_t)key >> PAGE_KIND_SHIFT;
}

static inline uint64_t page_number_of(int64_t key)
{
    return (uint64_t)key & ((UINT64_C(1) << PAGE_KIND_SHIFT) - 1);
}

#endif
