#include "libclient/world/layout_cache.h"

/* The pair's code, or else one that is free; 0 if there is none. */
static uint32_t code_for(brief_table *table, brief pair)
{
    uint32_t unused = 0;
    for (uint32_t code = table->last_code; code; code--) {
        if (table->pairs[code].generation == pair.generation && table->pairs[code].layout == pair.layout)
            return code;
        unused = table->users[code] ? unused : code;
    }
    return unused || table->last_code == BRIEF_CODES - 1 ? unused : ++table->last_code;
}

void briefs_set(brief_table *table, uint32_t slot, brief pair)
{
    uint32_t code = code_for(table, pair);
    if (!code)
        return;
    table->pairs[code] = pair;
    table->users[code]++;
    table->codes.items[slot] = (uint8_t)code;
}

void briefs_clear(brief_table *table, uint32_t slot)
{
    uint8_t *code = &table->codes.items[slot];
    table->users[*code] -= *code != 0;
    *code = 0;
}
