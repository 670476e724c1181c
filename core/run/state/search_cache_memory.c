#include "core/run/state/search_cache_memory.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    LEAST_WORDS = 1 << 9,
    MOST_WORDS = UINT16_MAX + 1,
    WORDS_PER_AGENT = 8,
    WORDS_PER_START = 4, /* A route is over twice as long, so the table stays half empty. */
};

void search_cache_clear(search_cache *cache)
{
    if (cache->used > 1)
        memset(cache->starts, 0, (cache->start_mask + 1) * sizeof *cache->starts);
    cache->used = cache->capacity ? 1 : 0;
    cache->uncached = 0;
}

void search_cache_fit(search_cache *cache, uint32_t agents)
{
    uint32_t capacity = LEAST_WORDS;
    while (capacity < MOST_WORDS && capacity / WORDS_PER_AGENT < agents)
        capacity *= 2;
    if (capacity <= cache->capacity)
        return;
    search_cache larger = {.words = malloc(capacity * sizeof(cache_word)),
                           .starts = calloc(capacity / WORDS_PER_START, sizeof(cache_offset)),
                           .start_mask = capacity / WORDS_PER_START - 1,
                           .start_shift = (uint32_t)__builtin_clzll(capacity / WORDS_PER_START - 1),
                           .capacity = capacity,
                           .used = 1};
    bool made = larger.words && larger.starts;
    search_cache_free(made ? cache : &larger);
    if (made)
        *cache = larger;
}

void search_cache_free(search_cache *cache)
{
    free(cache->words);
    free(cache->starts);
}
