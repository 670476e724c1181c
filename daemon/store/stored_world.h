/* Worlds on disk: a header, checksummed pages, and tag cooldowns as rows. The caller sees to it that one thread at a
 * time changes the world of a name. */
#ifndef DAEMON_STORE_STORED_WORLD_H
#define DAEMON_STORE_STORED_WORLD_H

#include "daemon/store/sim_pages.h"
#include "daemon/store/world_header.h"

struct store;

/* Fails with ERROR_NOT_FOUND if there is none. `header->meta` then points into `meta`, which the caller frees. */
bool store_find_world(struct store *store, const char *name, world_header *header, buffer *meta, error *err);
/* As store_find_world, and gives that same checkpoint to the loader, unless it is NULL. */
bool store_read_world(struct store *store, const char *name, world_header *header, buffer *meta,
                      const world_loader *loader, error *err);

bool store_has_world(struct store *store, const char *name, bool *is_there, error *err);

/* In order of name, damaged ones too. */
bool store_each_world(struct store *store, world_visitor *visit, void *context, error *err);
/* Waits for the disk. It is for a world that has no stored_world (checkpoint.h), or whose one is freed next. */
bool store_remove_world(struct store *store, const char *name, error *err);

#endif
