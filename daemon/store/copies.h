/* Copies of checkpoints and of revisions, as bytes, for a world's kept past and its recordings. Unlike an export, a
 * copy keeps its revision's number, since the journal's entries name it. All of these wait for the disk, and trust no
 * bytes that they read. */
#ifndef DAEMON_STORE_COPIES_H
#define DAEMON_STORE_COPIES_H

#include "core/base/names.h"
#include "daemon/store/revision.h"
#include "daemon/store/sim_pages.h"
#include "daemon/store/world_header.h"

struct store;

/* Takes the next piece of a copy. The bytes last only for the call. */
typedef bool copy_piece_fn(void *context, span piece, error *err);

/* Gives a copy of the world's stored checkpoint in small pieces, so that it is never in memory as a whole. */
bool store_stream_checkpoint(struct store *store, const char *name, copy_piece_fn *take, void *context, error *err);
/* Appends the whole copy. */
bool store_copy_checkpoint(struct store *store, const char *name, buffer *out, error *err);
/* The header's meta and `*state` point into the copy. */
bool checkpoint_copy_open(span copy, world_header *header, span *state, error *err);
bool checkpoint_copy_load(span state, world_loader loader, error *err);
/* Stores it as a world that is pinned to its revision. The name is free. */
bool store_put_checkpoint(struct store *store, const char *name, span copy, error *err);

/* Stores a world from what parts_state_writer was given. The name is free. */
bool store_put_world(struct store *store, const char *name, const world_header *header, span state, error *err);

/* Appends its trees and the meshes that are named, but no source that `earlier` has. That may be NULL. */
bool revision_copy(const revision *from, const revision *earlier, const name_table *meshes, buffer *out, error *err);
/* Stores it under its own number, which is free, and gives a reference. It does not become the latest. */
revision *store_put_revision(struct store *store, span copy, const revision *earlier, error *err);

/* Keeps a revision stored, without loading it, until the result is released. NULL when memory runs out. */
revision *store_hold_revision(struct store *store, uint64_t number);

#endif
