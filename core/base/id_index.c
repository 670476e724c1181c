#include "core/base/id_index.h"

#include "core/base/hash.h"

#include <stdlib.h>

static uint64_t id_of(id_column ids, uint32_t slot)
{
    return *(const uint64_t *)((const char *)ids.items + slot * ids.stride);
}

static uint32_t home_of(const id_index *index, uint64_t id)
{
    return (uint32_t)hash_mix(id) & (index->capacity - 1);
}

static uint32_t *place_of(const id_index *index, id_column ids, uint64_t id)
{
    uint32_t at = home_of(index, id);
    while (index->slots[at] != MAP_MISSING && id_of(ids, index->slots[at]) != id)
        at = (at + 1) & (index->capacity - 1);
    return &index->slots[at];
}

uint32_t id_index_find(const id_index *index, id_column ids, uint64_t id)
{
    return index->count ? *place_of(index, ids, id) : MAP_MISSING;
}

void id_index_put(id_index *index, id_column ids, uint32_t slot)
{
    uint32_t *place = place_of(index, ids, id_of(ids, slot));
    index->count += *place == MAP_MISSING;
    *place = slot;
}

bool id_index_reserve(id_index *index, id_column ids)
{
    if (index->count < index->capacity / 5 * 4)
        return true;
    id_index larger = {.capacity = index->capacity ? index->capacity * 2 : 16};
    larger.slots = larger.capacity ? malloc(larger.capacity * sizeof *larger.slots) : NULL;
    if (!larger.slots)
        return false;
    memset(larger.slots, 0xFF, larger.capacity * sizeof *larger.slots);
    for (uint32_t i = 0; i < index->capacity; i++)
        if (index->slots[i] != MAP_MISSING)
            id_index_put(&larger, ids, index->slots[i]);
    free(index->slots);
    *index = larger;
    return true;
}

void id_index_remove(id_index *index, id_column ids, uint32_t slot)
{
    if (id_index_find(index, ids, id_of(ids, slot)) != slot)
        return;
    /* Entries that may have probed past the removed one are inserted again, so that no tombstones are needed. */
    uint32_t at = (uint32_t)(place_of(index, ids, id_of(ids, slot)) - index->slots);
    for (; index->slots[at] != MAP_MISSING; at = (at + 1) & (index->capacity - 1)) {
        uint32_t moved = index->slots[at];
        index->slots[at] = MAP_MISSING;
        index->count--;
        if (moved != slot)
            id_index_put(index, ids, moved);
    }
}

void id_index_free(id_index *index)
{
    free(index->slots);
    *index = (id_index){0};
}
