/* In a large world, looking up the actor is most of an input's cost. All that an input needs to know is the generation
 * and the layout, and few such pairs are in use at one time. So each slot has a byte that stands for its pair.
 * A zeroed table is empty. */
#ifndef LIBCLIENT_MIRROR_LAYOUT_CACHE_H
#define LIBCLIENT_MIRROR_LAYOUT_CACHE_H

#include "core/base/array.h"
#include "core/base/terms.h"

enum { LAYOUT_CODES = UINT8_MAX + 1 };

typedef struct layout_cache_entry {
    uint32_t generation, layout;
} layout_cache_entry;

typedef struct layout_cache {
    ARRAY(uint8_t) codes; /* By slot. 0 says nothing: the slot has no agent, or all codes were taken. */
    layout_cache_entry pairs[LAYOUT_CODES];
    uint32_t users[LAYOUT_CODES];
    uint32_t last_code; /* The highest that has been used. */
} layout_cache;

/* The layout of the actor's agent, or 0 if the table cannot tell. */
static inline uint32_t layout_cache_find(const layout_cache *table, actor_ref actor)
{
    const layout_cache_entry *pair =
        &table->pairs[actor.slot < table->codes.count ? table->codes.items[actor.slot] : 0];
    return pair->generation == actor.generation ? pair->layout : 0;
}

/* The slot's code is 0. */
void layout_cache_set(layout_cache *table, uint32_t slot, layout_cache_entry pair);
void layout_cache_clear(layout_cache *table, uint32_t slot);

#endif
