/* One worker's memory for routes (agent/search_cache.h). It never grows in a search: once full, it is emptied now and
 * then. */
#ifndef CORE_RUN_STATE_SEARCH_CACHE_MEMORY_H
#define CORE_RUN_STATE_SEARCH_CACHE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

typedef uint64_t cache_word;
typedef uint16_t cache_offset; /* In a cache's words. */

typedef struct search_cache {
    cache_word *words;
    cache_offset *starts;             /* A hash table; 0 is free. */
    uint32_t start_mask, start_shift; /* The shift leaves as many top bits of a hash as the mask has. */
    uint32_t capacity, used;
    uint32_t uncached; /* Searches that found no room. */
} search_cache;

/* Makes it large enough for a world of so many agents, if there is memory. A zeroed cache keeps nothing. */
void search_cache_fit(search_cache *cache, uint32_t agents);
/* Routes know their program by its address, so this is due whenever a new one may have taken an old one's. */
void search_cache_clear(search_cache *cache);
void search_cache_free(search_cache *cache);

#endif
