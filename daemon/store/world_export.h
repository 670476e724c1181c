/* A world as one file: a magic, a version, the header, tagged parts (assets, pages, cooldowns), and a checksum. Both
 * calls wait for the disk. */
#ifndef DAEMON_STORE_WORLD_EXPORT_H
#define DAEMON_STORE_WORLD_EXPORT_H

#include "daemon/store/revision.h"
#include "daemon/store/sim_pages.h"
#include "daemon/store/world_header.h"

struct store;

/* Appends the last checkpoint with its revision's trees and, of its meshes, those named. */
bool store_export_world(struct store *store, const char *name, const char *const *navs, uint32_t nav_count, buffer *out,
                        error *err);

/* Makes an empty simulation on `trees` for the import to be tried in. The caller destroys it afterwards; it then has to
 * keep a reference to `trees` until it has. */
typedef bool import_trial_fn(void *context, const world_header *header, revision *trees, world_loader *loader,
                             error *err);

/* Stores an export under `name`, which must be free unless `replace`, if it loads in the trial. If its trees and meshes
 * are not the latest they become a revision of their own, and the world is pinned to that if the latest lacks any. */
bool store_import_world(struct store *store, const char *name, span exported, bool replace, import_trial_fn *trial,
                        void *context, error *err);

#endif
