/* Worlds on disk: a header, checksummed pages, and tag cooldowns as rows. The caller sees to it that one thread at a
 * time changes the world of a name. */
#ifndef DAEMON_STORE_STORED_WORLD_H
#define DAEMON_STORE_STORED_WORLD_H

#include "core/run/snapshot.h"
#include "daemon/store/revision.h"

/* Stored: only append. */
typedef enum persist_mode { PERSIST_ALL, PERSIST_COOLDOWNS, PERSIST_NONE } persist_mode;
typedef enum offline_mode { OFFLINE_FREEZE, OFFLINE_ELAPSE } offline_mode;

extern const char *const persist_mode_names[], *const offline_mode_names[];

typedef struct world_header {
    up_axis up;
    length_unit unit;
    persist_mode persist;
    offline_mode offline;
    uint64_t revision; /* That of the pages. */
    uint64_t pin;      /* The revision to run on. 0: the latest. */
    uint64_t tick;
    int64_t now;
    int64_t driver_left_at; /* Real time, in microseconds. */
    uint32_t actors, agents;
    bool has_driver; /* For a checkpoint, and not stored: PERSIST_COOLDOWNS then keeps every page. */
    span meta;       /* What the world keeps beside its simulation, in a versioned format of its own. */

    /* The store fills these in. */
    int64_t saved_at; /* Real time. */
    uint64_t page_bytes;
} world_header;

/* Fails with ERROR_NOT_FOUND if there is none. `header->meta` then points into `meta`, which the caller frees. */
bool store_find_world(struct store *store, const char *name, world_header *header, buffer *meta, error *err);

bool store_has_world(struct store *store, const char *name, bool *is_there, error *err);

typedef void world_visitor(void *context, const char *name, const world_header *header);

/* In order of name, damaged ones too. */
bool store_each_world(struct store *store, world_visitor *visit, void *context, error *err);
/* Waits for the disk. It is for a world that has no stored_world, or whose stored_world is freed next. */
bool store_remove_world(struct store *store, const char *name, error *err);

/* ---- A loaded world's side of the store. It remembers what is on disk, so that only changes are written. ---- */

typedef struct stored_world stored_world;

/* Touches no disk; NULL when memory runs out. Without a load, the first checkpoint replaces whatever has that name. */
stored_world *stored_world_create(struct store *store, const char *name);
/* No checkpoint may be in flight. Accepts NULL. */
void stored_world_free(stored_world *world);

typedef struct world_loader {
    void *context;
    bool (*page)(void *context, int64_t key, span bytes, error *err);
    bool (*cooldown)(void *context, const sim_cooldown *cooldown, error *err);
} world_loader;

/* As store_find_world, and gives that same checkpoint to the loader, unless it is NULL. */
bool store_read_world(struct store *store, const char *name, world_header *header, buffer *meta,
                      const world_loader *loader, error *err);

/* Restores into a new simulation. */
world_loader loader_of_sim(sim *simulation);
/* Gives the pages in order of key, then the cooldowns, on the caller's thread. After a failure, which names the world
 * and is ERROR_DAMAGED for bad bytes, discard what was given. */
bool stored_world_load(stored_world *world, world_loader loader, error *err);

/* As the functions of core/run/snapshot.h. */
typedef struct page_source {
    const void *context;
    uint32_t count;
    snapshot_page (*at)(const void *context, uint32_t index);
    void (*encode)(const void *context, uint32_t index, buffer *out);
    void (*each_cooldown)(const void *context, uint32_t index, cooldown_visitor *visit, void *visit_context);
} page_source;

/* After snapshot_take. */
page_source pages_of_snapshot(const sim_snapshot *snapshot);

/* On the store's thread; it must not wait. `failure` is NULL once the checkpoint is durable. */
typedef void checkpoint_done_fn(void *context, const error *failure, uint64_t bytes_written);

/* Queues one transaction and returns at once; one per world may be in flight. `header` is copied; its `meta` and the
 * pages are borrowed until `done`. Every page must count as changed the first time, after a failure, and after a change
 * of `persist`. PERSIST_COOLDOWNS without a driver keeps only the clock, the catalog and the cooldowns; PERSIST_NONE
 * removes what is stored. With `gives_way`, ticks matter more than how soon it is done. */
void stored_world_checkpoint(stored_world *world, const world_header *header, page_source pages, bool gives_way,
                             checkpoint_done_fn *done, void *context);

/* ---- Moving worlds. Both wait for the disk. ---- */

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
