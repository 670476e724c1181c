/* Checkpoints. A simulation is stored as numbered pages and as tag cooldowns. Taking a snapshot only copies memory;
 * another thread can then encode it while the simulation ticks on. */
#ifndef CORE_RUN_SNAPSHOT_H
#define CORE_RUN_SNAPSHOT_H

#include "core/run/sim.h"

typedef struct sim_snapshot sim_snapshot;

/* A snapshot keeps its buffers from one take to the next. Destroy it before the simulation, on that one's thread. */
sim_snapshot *snapshot_create(void);
void snapshot_destroy(sim_snapshot *snapshot);

/* Between ticks. Copies the pages that changed since the last take, or with `everything` all: ask for that after a
 * restore and after a failed write. False when memory runs out. */
bool snapshot_take(sim_snapshot *snapshot, sim *world, bool everything);

/* Between ticks, and while nobody reads the snapshot. Does a small part of the next take's copying, so that the take
 * holds up its tick less. False once there is nothing more to gain. */
bool snapshot_copy_ahead(sim_snapshot *snapshot, sim *world);
/* Once nobody reads the pages any more. Frees the copies that the next take cannot build on. */
void snapshot_shrink(sim_snapshot *snapshot);

/* The first holds the clock and the names, and the second the catalog's nodes and layouts. Restoring these alone, with
 * the cooldowns, gives a world without actors. */
#define SNAPSHOT_CLOCK_PAGE 0
#define SNAPSHOT_CATALOG_PAGE 1

typedef struct snapshot_page {
    int64_t key;
    bool changed;
} snapshot_page;

/* In order of key. A stored page that is not among them is gone. */
uint32_t snapshot_page_count(const sim_snapshot *snapshot);
snapshot_page snapshot_page_at(const sim_snapshot *snapshot, uint32_t index);
/* Of a changed page. Appends its versioned bytes, which may be none, and which do not hold its cooldowns. */
void snapshot_encode(const sim_snapshot *snapshot, uint32_t index, buffer *out);
/* Of a changed page. A cooldown is on one page at a time but may move: when storing, delete before inserting.
 * The tag's text has one address for as long as the simulation lasts. */
void snapshot_each_cooldown(const sim_snapshot *snapshot, uint32_t index, cooldown_visitor *visit, void *context);

/* Into a new simulation with the trees that it was saved with, in order of key; then sim_put_cooldown for each
 * cooldown. The bytes are not trusted. After a failure, destroy the simulation. */
bool sim_restore_page(sim *world, int64_t key, span bytes, error *err);

#endif
