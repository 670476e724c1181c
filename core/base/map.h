/* A hash map from 64-bit keys (any, 0 included) to 32-bit values. A zeroed map is empty. */
#ifndef CORE_BASE_MAP_H
#define CORE_BASE_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What map_get gives for a missing key. It cannot be stored. */
#define MAP_MISSING UINT32_MAX

typedef struct map {
    uint64_t *keys;
    uint32_t *values; /* MAP_MISSING marks a free place. */
    uint32_t count, capacity;
} map;

uint32_t map_get(const map *table, uint64_t key);
/* False when memory runs out. Replacing a key's value, or adding one after map_reserve, cannot fail. */
bool map_put(map *table, uint64_t key, uint32_t value);
bool map_reserve(map *table, size_t count);
void map_remove(map *table, uint64_t key);
void map_clear(map *table);
void map_free(map *table);

#endif
