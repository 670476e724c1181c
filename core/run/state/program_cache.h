/* The program cache compiles a program for each top tree and set of dynamic subtrees in use, once, and keeps it in the
 * world's table. */
#ifndef CORE_RUN_STATE_PROGRAM_CACHE_H
#define CORE_RUN_STATE_PROGRAM_CACHE_H

#include "core/run/state/sim_state.h"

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

#endif
