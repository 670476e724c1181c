/* A world's programs by number, each with a count of its users. program_cache.h fills the table. */
#ifndef CORE_RUN_STATE_PROGRAM_TABLE_H
#define CORE_RUN_STATE_PROGRAM_TABLE_H

#include "core/base/map.h"
#include "core/run/program/program.h"

typedef struct program_entry {
    struct program *compiled; /* NULL for a free number. */
    uint64_t key;
    uint32_t agents, snapshots; /* Its users. */
} program_entry;

typedef struct program_table {
    ARRAY(program_entry) entries; /* By number, from 1. */
    map by_key;                   /* Only those of the present trees. */
    uint32_t made_since_sweep;
} program_table;

/* A number without a program, for which the table has room. 0 if memory runs out. */
uint32_t programs_free_number(program_table *table);
/* Frees those that nobody uses. */
void programs_sweep(program_table *table);
void programs_free(program_table *table);

#endif
