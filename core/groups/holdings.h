/* A resource is something of which only so many agents may have a part at a time: a token on a target (B85), or the
 * right to start a shared cooldown (B84). This is the index of who holds which.
 *
 * It is not stored. Between ticks it says exactly what the agents' states say, and it is built anew from those after a
 * restore. During a tick it only gains holders, which is why what is given back is free from the next tick. */
#ifndef CORE_GROUPS_HOLDINGS_H
#define CORE_GROUPS_HOLDINGS_H

#include "core/base/hash.h"
#include "core/run/state/sim_state.h"

/* A hash of what the resource is. It is never 0, and fits a word of state. */
typedef uint64_t resource_id;

static inline resource_id resource_from_hash(uint64_t hash)
{
    return hash >> 4 | UINT64_C(1) << 59;
}

/* `owner` is a group's id. `target` is zero for none. */
static inline resource_id resource_of_claim(name_id token, uint64_t owner, actor_ref target)
{
    return resource_from_hash(hash_mix(hash_mix(owner + token * HASH_GOLDEN_GAMMA) ^ actor_ref_bits(target)));
}

static inline resource_id resource_of_cooldown(name_id tag, uint64_t owner)
{
    return resource_of_claim(tag, owner, (actor_ref){UINT32_MAX, UINT32_MAX});
}

static inline resource_signal signal_of(resource_id resource)
{
    return (resource_signal)resource;
}

enum { NO_HOLDING = 0 };

typedef struct holding {
    resource_id resource;
    uint32_t granted_wave; /* In which of this tick's waves the agent won it; 0 if in none. */
    uint32_t slot;         /* The holder's. */
    /* Of the resource's holders, now and before the latest wave. Only the first of them has these right. */
    uint32_t count, count_before_wave;
    uint32_t previous, next; /* Among the resource's holders. A free entry's `next` is the next free one. */
    uint32_t next_of_holder;
} holding;

/* A zeroed index is empty. */
typedef struct holding_index {
    ARRAY(holding) entries;  /* The first is not used. */
    ARRAY(uint32_t) by_slot; /* Each holder's first. It reaches only as far as it is needed. */
    map by_resource;         /* Each resource's first. */
    uint32_t first_free;
    uint32_t wave;     /* How often contenders have been served in this tick. */
    uint64_t *signals; /* A bit for each resource_signal whose resource has changed. NULL until the first. */
    bool any_signal;
} holding_index;

/* These give NULL for none. */
static inline holding *holding_at(const holding_index *index, uint32_t number)
{
    return number == NO_HOLDING ? NULL : &index->entries.items[number];
}

static inline holding *holdings_first_of_holder(const holding_index *index, uint32_t slot)
{
    return slot < index->by_slot.count ? holding_at(index, index->by_slot.items[slot]) : NULL;
}

static inline holding *holdings_find(const holding_index *index, uint32_t slot, resource_id resource)
{
    holding *each = holdings_first_of_holder(index, slot);
    while (each && each->resource != resource)
        each = holding_at(index, each->next_of_holder);
    return each;
}

static inline holding *holdings_first(const holding_index *index, resource_id resource)
{
    uint32_t number = map_get(&index->by_resource, resource);
    return number == MAP_MISSING ? NULL : holding_at(index, number);
}

static inline uint32_t holdings_count(const holding_index *index, resource_id resource)
{
    const holding *first = holdings_first(index, resource);
    return first ? first->count : 0;
}

/* These three return false if memory runs out. The actor does not hold the resource yet; during a wave, it wins it. */
bool holdings_add(holding_index *index, uint32_t slot, resource_id resource);
bool holdings_remove(holding_index *index, holding *entry);
/* Has the agents that wait for the resource woken in the next tick. The two above do this themselves. */
bool holdings_signal(holding_index *index, resource_id resource);
void holdings_free(holding_index *index);

#endif
