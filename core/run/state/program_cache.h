/* A world's compiled programs: one for each top tree and set of dynamic subtrees in use. */
#ifndef CORE_RUN_STATE_PROGRAM_CACHE_H
#define CORE_RUN_STATE_PROGRAM_CACHE_H

#include "core/run/program/program.h"
#include "core/run/sim.h"

typedef struct program_entry {
    struct program *compiled; /* NULL for a free number. */
    uint64_t key;
    uint32_t agents, snapshots; /* Its users. */
} program_entry;

typedef struct program_cache {
    ARRAY(program_entry) entries; /* By number, from 1. */
    map by_key;                   /* Only those of the present trees. */
    uint32_t made_since_sweep;
} program_cache;

typedef ARRAY(subtree_binding) binding_array;

/* Adds the binding, or makes it a given one, and keeps the array in its one canonical order. */
bool bindings_add(const sim *world, binding_array *bindings, name_id tag, name_id tree, bool given);
bool programs_check_subtree(const sim *world, name_id top, name_id subtree, error *err);

/* The number of the program, which is compiled if need be; 0 on failure. `bindings` may be NULL. */
uint32_t programs_get(sim *world, name_id tree, const binding_array *bindings, error *err);
/* The same, but without the bindings that the present trees no longer allow. */
uint32_t programs_get_nearest(sim *world, name_id tree, binding_array *bindings, error *err);
/* After a change of trees: the program that follows `number`, which may be itself; 0 if its tree is gone. */
uint32_t programs_successor(sim *world, uint32_t number);
/* Frees those that nobody uses. */
void programs_sweep(program_cache *cache);
void programs_free(program_cache *cache);

#endif
