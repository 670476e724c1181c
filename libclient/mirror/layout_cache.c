#include "libclient/mirror/layout_cache.h"

/* The pair's code, or else one that is free; 0 if there is none. */
static uint32_t code_for(layout_cache *table, layout_cache_entry pair)
{
    uint32_t unused = 0;
    for (uint32_t code = table->last_code; code; code--) {
        if (table->pairs[code].generation == pair.generation && table->pairs[code].layout == pair.layout)
            return code;
        unused = table->users[code] ? unused : code;
    }
    return unused || table->last_code == LAYOUT_CODES - 1 ? unused : ++table->last_code;
}

void layout_cache_set(layout_cache *table, uint32_t slot, layout_cache_entry pair)
{
    uint32_t code = code_for(table, pair);
    if (!code)
        return;
    table->pairs[code] = pair;
    table->users[code]++;
    table->codes.items[slot] = (uint8_t)code;
}

void layout_cache_clear(layout_cache *table, uint32_t slot)
{
    uint8_t *code = &table->codes.items[slot];
    table->users[*code] -= *code != 0;
    *code = 0;
}
