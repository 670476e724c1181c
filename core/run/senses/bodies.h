/* What senses and places know of bodies: whether positions are feet or centres, and each actor's layer and patrol. A
 * world that has any of it stores a page of it beside each page of bodies. */
#ifndef CORE_RUN_SENSES_BODIES_H
#define CORE_RUN_SENSES_BODIES_H

#include "core/run/state/sim_state.h"

void body_page_encode(const actor_table *actors, uint32_t page, buffer *out);
/* Returns false with `err` set, or marks the reader as failed. */
bool body_page_restore(sim *world, uint64_t page, reader *in, error *err);

#endif
