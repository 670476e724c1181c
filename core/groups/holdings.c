#include "core/groups/holdings.h"

bool holdings_signal(holding_index *index, resource_id resource)
{
    if (!index->signals)
        index->signals = calloc(bits_words(SIGNAL_COUNT), sizeof *index->signals);
    if (!index->signals)
        return false;
    bits_add(index->signals, signal_of(resource));
    bits_add(index->signals, ANY_SIGNAL);
    index->any_signal = true;
    return true;
}

static bool reserve(holding_index *index, uint32_t slot)
{
    if (!ARRAY_RESERVE(index->entries, (size_t)index->entries.count + 2) ||
        !ARRAY_RESERVE(index->by_slot, (size_t)slot + 1) ||
        !map_reserve(&index->by_resource, (size_t)index->by_resource.count + 1))
        return false;
    index->entries.count += !index->entries.count;
    while (index->by_slot.count <= slot)
        index->by_slot.items[index->by_slot.count++] = NO_HOLDING;
    return true;
}

bool holdings_add(holding_index *index, uint32_t slot, resource_id resource)
{
    ASSERT(resource && !holdings_find(index, slot, resource));
    if (!reserve(index, slot))
        return false;
    ASSERT(index->entries.items);
    uint32_t number = index->first_free ? index->first_free : index->entries.count++;
    holding *entry = &index->entries.items[number], *first = holdings_first(index, resource);
    index->first_free = index->first_free ? entry->next : NO_HOLDING;
    *entry = (holding){.resource = resource,
                       .granted_wave = index->wave,
                       .slot = slot,
                       .count = first ? first->count + 1 : 1,
                       .next = first ? (uint32_t)(first - index->entries.items) : NO_HOLDING,
                       .next_of_holder = index->by_slot.items[slot]};
    if (first) {
        first->previous = number;
        entry->count_before_wave = first->granted_wave == index->wave ? first->count_before_wave : first->count;
    }
    index->by_slot.items[slot] = number;
    map_put(&index->by_resource, resource, number);
    return holdings_signal(index, resource);
}

bool holdings_remove(holding_index *index, holding *entry)
{
    uint32_t number = (uint32_t)(entry - index->entries.items), *link = &index->by_slot.items[entry->slot];
    while (*link != number)
        link = &index->entries.items[*link].next_of_holder;
    *link = entry->next_of_holder;

    holding *previous = holding_at(index, entry->previous), *next = holding_at(index, entry->next);
    if (next)
        next->previous = entry->previous;
    if (previous) {
        previous->next = entry->next;
        holdings_first(index, entry->resource)->count--;
    } else if (next) {
        next->count = entry->count - 1;
        map_put(&index->by_resource, entry->resource, entry->next);
    } else {
        map_remove(&index->by_resource, entry->resource);
    }
    entry->next = index->first_free;
    index->first_free = number;
    return holdings_signal(index, entry->resource);
}

void holdings_free(holding_index *index)
{
    ARRAY_FREE(index->entries);
    ARRAY_FREE(index->by_slot);
    map_free(&index->by_resource);
    free(index->signals);
}
