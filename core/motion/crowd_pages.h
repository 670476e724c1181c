/* The crowd in a checkpoint, as a page for each WALKERS_PER_PAGE slots, and one walker in an export. */
#ifndef CORE_MOTION_CROWD_PAGES_H
#define CORE_MOTION_CROWD_PAGES_H

#include "core/motion/crowd.h"

static inline uint32_t crowd_page_count(const sim *world)
{
    return world->crowd ? world->crowd->changed_pages.count : 0;
}

void crowd_page_encode(const struct crowd *all, uint32_t page, buffer *out);
/* After the actors. Returns false with `err` set, or marks the reader as failed. */
bool crowd_page_restore(sim *world, uint64_t page, reader *in, error *err);

/* The velocity and the corridor of an actor that Copse moves or steers. */
void crowd_export_walker(const sim *world, uint32_t slot, buffer *out);
/* Reads past such an export, and marks the reader as failed if it is damaged. */
void crowd_skip_export(reader *in);
/* From a whole one. `token_bits` are those that run tokens gain in this world. The actor keeps the motion and the
 * speeds that the game gave it here, and takes nothing if the game moves it. */
void crowd_import_walker(sim *world, uint32_t slot, reader in, uint64_t token_bits);

/* Adds to the state hash, if Copse moves or steers the actor. */
uint64_t crowd_hash_walker(const sim *world, uint32_t slot, uint64_t hash);

#endif
