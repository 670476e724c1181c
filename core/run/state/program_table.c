#include "core/run/state/program_table.h"

#include "core/run/program/builder.h"

uint32_t programs_free_number(program_table *table)
{
    for (uint32_t number = 1; number < table->entries.count; number++)
        if (!table->entries.items[number].compiled)
            return number;
    if (!table->entries.count && !ARRAY_PUSH(table->entries, (program_entry){0}))
        return 0;
    return ARRAY_PUSH(table->entries, (program_entry){0}) ? table->entries.count - 1 : 0;
}

void programs_sweep(program_table *table)
{
    ARRAY_EACH (entry, table->entries) {
        if (!entry->compiled || entry->agents || entry->snapshots)
            continue;
        if (map_get(&table->by_key, entry->key) == (uint32_t)(entry - table->entries.items))
            map_remove(&table->by_key, entry->key);
        program_destroy(entry->compiled);
        entry->compiled = NULL;
    }
    table->made_since_sweep = 0;
}

void programs_free(program_table *table)
{
    ARRAY_EACH (entry, table->entries)
        program_destroy(entry->compiled);
    ARRAY_FREE(table->entries);
    map_free(&table->by_key);
}
