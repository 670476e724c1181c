/* A loaded world's side of the store. It remembers what is on disk, so that a checkpoint writes only the changes. */
#ifndef DAEMON_STORE_CHECKPOINT_H
#define DAEMON_STORE_CHECKPOINT_H

#include "daemon/store/sim_pages.h"
#include "daemon/store/world_header.h"

struct store;
typedef struct stored_world stored_world;

/* Touches no disk; NULL when memory runs out. Without a load, the first checkpoint replaces whatever has that name. */
stored_world *stored_world_create(struct store *store, const char *name);
/* No checkpoint may be in flight. Accepts NULL. */
void stored_world_free(stored_world *world);

/* Gives the pages in order of key, then the cooldowns, on the caller's thread. After a failure, which names the world
 * and is ERROR_DAMAGED for bad bytes, discard what was given. */
bool stored_world_load(stored_world *world, world_loader loader, error *err);

/* On the store's thread; it must not wait. `failure` is NULL once the checkpoint is durable. */
typedef void checkpoint_done_fn(void *context, const error *failure, uint64_t bytes_written);

/* Queues one transaction and returns at once; one per world may be in flight. `header` is copied; its `meta` and the
 * pages are borrowed until `done`. Every page must count as changed the first time, after a failure, and after a change
 * of `persist`. PERSIST_COOLDOWNS without a driver keeps only the clock, the catalog and the cooldowns; PERSIST_NONE
 * removes what is stored. With `gives_way`, ticks matter more than how soon it is done. */
void stored_world_checkpoint(stored_world *world, const world_header *header, page_source pages, bool gives_way,
                             checkpoint_done_fn *done, void *context);

#endif
