#include "core/base/map.h"

#include "core/base/hash.h"

#include <stdlib.h>

static uint32_t home_of(const map *table, uint64_t key)
{
    return (uint32_t)hash_mix(key) & (table->capacity - 1);
}

/* The place that holds `key`, or the free one where it belongs. */
static uint32_t place_of(const map *table, uint64_t key)
{
    uint32_t at = home_of(table, key);
    while (table->values[at] != MAP_MISSING && table->keys[at] != key)
        at = (at + 1) & (table->capacity - 1);
    return at;
}

uint32_t map_get(const map *table, uint64_t key)
{
    return table->count ? table->values[place_of(table, key)] : MAP_MISSING;
}

bool map_reserve(map *table, size_t count)
{
    if (count <= (size_t)table->capacity / 5 * 4)
        return true;
    if (count > UINT32_MAX / 4)
        return false;
    map larger = {.count = table->count, .capacity = 16};
    while (count > (size_t)larger.capacity / 5 * 4)
        larger.capacity *= 2;
    larger.keys = calloc(larger.capacity, sizeof *larger.keys + sizeof *larger.values);
    if (!larger.keys)
        return false;
    larger.values = (uint32_t *)(larger.keys + larger.capacity);
    memset(larger.values, 0xFF, larger.capacity * sizeof *larger.values);
    for (uint32_t i = 0; i < table->capacity; i++) {
        if (table->values[i] == MAP_MISSING)
            continue;
        uint32_t at = place_of(&larger, table->keys[i]);
        larger.keys[at] = table->keys[i];
        larger.values[at] = table->values[i];
    }
    free(table->keys);
    *table = larger;
    return true;
}

bool map_put(map *table, uint64_t key, uint32_t value)
{
    if (map_get(table, key) == MAP_MISSING) {
        if (!map_reserve(table, (size_t)table->count + 1))
            return false;
        table->count++;
    }
    uint32_t at = place_of(table, key);
    table->keys[at] = key;
    table->values[at] = value;
    return true;
}

void map_remove(map *table, uint64_t key)
{
    if (map_get(table, key) == MAP_MISSING)
        return;
    uint32_t mask = table->capacity - 1, hole = place_of(table, key);
    /* Entries that had probed past the hole move back into it, so that no tombstones pile up. */
    for (uint32_t at = (hole + 1) & mask; table->values[at] != MAP_MISSING; at = (at + 1) & mask) {
        if (((at - home_of(table, table->keys[at])) & mask) < ((at - hole) & mask))
            continue;
        table->keys[hole] = table->keys[at];
        table->values[hole] = table->values[at];
        hole = at;
    }
    table->values[hole] = MAP_MISSING;
    table->count--;
}

void map_clear(map *table)
{
    if (table->count)
        memset(table->values, 0xFF, table->capacity * sizeof *table->values);
    table->count = 0;
}

void map_free(map *table)
{
    free(table->keys);
    *table = (map){0};
}
