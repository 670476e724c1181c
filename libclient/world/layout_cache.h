/* In a large world, looking up the actor is most of an input's cost. All that an input needs to know is the generation
 * and the layout, and few such pairs are in use at one time. So each slot has a byte that stands for its pair.
 * A zeroed table is empty. */
#ifndef LIBCLIENT_WORLD_LAYOUT_CACHE_H
#define LIBCLIENT_WORLD_LAYOUT_CACHE_H

#include "core/base/array.h"
#include "core/base/terms.h"

enum { BRIEF_CODES = UINT8_MAX + 1 };

typedef struct brief {
    uint32_t generation, layout;
} brief;

typedef struct brief_table {
    ARRAY(uint8_t) codes; /* By slot. 0 says nothing: the slot has no agent, or all codes were taken. */
    brief pairs[BRIEF_CODES];
    uint32_t users[BRIEF_CODES];
    uint32_t last_code; /* The highest that has been used. */
} brief_table;

/* The layout of the actor's agent, or 0 if the table cannot tell. */
static inline uint32_t briefs_layout(const brief_table *table, actor_ref actor)
{
    const brief *pair = &table->pairs[actor.slot < table->codes.count ? table->codes.items[actor.slot] : 0];
    return pair->generation == actor.generation ? pair->layout : 0;
}

/* The slot's code is 0. */
void briefs_set(brief_table *table, uint32_t slot, brief pair);
void briefs_clear(brief_table *table, uint32_t slot);

#endif
