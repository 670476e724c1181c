/* The tagged parts in which a world leaves the database: assets, and its state as pages and cooldowns. Exports and
 * copies of checkpoints are made of them. Bytes that are read are not trusted. */
#ifndef DAEMON_STORE_EXPORT_PARTS_H
#define DAEMON_STORE_EXPORT_PARTS_H

#include "daemon/store/draft.h"
#include "daemon/store/world_rows.h"

/* All trees, and the meshes that are named. An asset that `earlier` has too is written without its source, and the
 * reader then needs that revision. `earlier` may be NULL. */
bool parts_put_assets(const revision *from, const revision *earlier, const char *const *navs, uint32_t nav_count,
                      buffer *out, error *err);
/* The draft borrows the sources. */
bool parts_take_assets(struct store *store, reader *in, const revision *earlier, revision *draft, error *err);

/* Appends what it is given to `out`. */
world_loader parts_state_writer(buffer *out);
bool parts_load_state(reader in, world_loader loader, error *err);
/* As part of a transaction. There is no world of that name, and `row` has only its header. */
void parts_store_world(sql *db, const char *name, world_row *row, reader state);

bool parts_fail_malformed(error *err);

#endif
