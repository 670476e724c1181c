/* A live world is one that has a thread: its simulation, its sessions and its mail. All of it belongs to that thread,
 * but for the part under its lock. Locks are taken in this order: the set's, then a world's. */
#ifndef DAEMON_WORLD_STATE_LIVE_WORLD_H
#define DAEMON_WORLD_STATE_LIVE_WORLD_H

#include "core/base/clock.h"
#include "core/run/catalog_codec.h"
#include "daemon/fleet/claim.h"
#include "daemon/input/batch.h"
#include "daemon/input/queue.h"
#include "daemon/journal/journal.h"
#include "daemon/world/state/assets_in_use.h"
#include "daemon/world/state/checkpoint_state.h"
#include "daemon/world/state/driver_state.h"
#include "daemon/world/state/inspect_hooks.h"
#include "daemon/world/state/set_state.h"
#include "daemon/world/state/world_stats.h"

#include <pthread.h>

struct session;

typedef struct open_tick {
    bool under_way;
    size_t questions; /* Of the open round. */
    int64_t deadline; /* For their answers. */
    uint64_t all_questions, refused_inputs;
    refusals refused; /* Of the driver's inputs. */
    uint64_t digest;  /* Of the events and the state, once it is over. */
    int64_t busy_nanos;
} open_tick;

/* The daemon's settings that can change what a tick does. A replay must use those that the tick had. */
typedef struct engine_limits {
    uint32_t most_actors, path_budget;
} engine_limits;

/* A revision that the world has left, and that a replay would need. */
typedef struct held_revision {
    revision *held;
    uint64_t until; /* A checkpoint has this entry. */
} held_revision;

/* See journaling.h. */
struct journaling {
    bool is_replaying;
    bool has_limits;      /* This daemon's have been applied since the load. */
    catalog_size catalog; /* So much of it is in the checkpoint or the journal. */
    ARRAY(held_revision) revisions;
    buffer scratch;
    bool has_gap, is_failing; /* As last reported. */
    int64_t may_warn_at;
};

/* A replica is a copy of a world that runs its past again. It is in no set, and has no sessions and no journal. */
struct replica_hooks {
    bool uses_workers; /* Otherwise it leaves them to the real worlds. */
    /* In a tick or a flush, before the agents run. May be NULL. */
    void (*after_inputs)(live_world *world);
    /* Unless NULL, it takes the place of world_find_revision, and ticks need not come out as they did. */
    revision *(*edit_revision)(live_world *world, uint64_t number, error *err);
};

typedef struct known_connection {
    uint64_t id;
    bool closed;
} known_connection;

struct live_world {
    world_set *set;
    char name[LIMIT_NAME_BYTES + 1];
    int bell; /* An eventfd. */
    atomic_bool has_mail;
    _Atomic uint32_t
        exports; /* Other threads are reading its checkpoint, which a hand-back to the fleet would remove. */

    pthread_mutex_t lock;
    struct request *mail; /* Newest first. */
    ARRAY(known_connection) connections;
    bool has_verdict; /* Of the checkpoint in flight. */
    error verdict;
    uint64_t verdict_bytes;
    /* The world's thread writes these under the lock, and reads them without. */
    world_stats stats;
    struct session *sessions;
    asset_usage used;
    declared_handlers declared; /* Those of `driver_state`, which owns them, while the driver is connected. */
    struct journal *journal;    /* NULL with persist: none. */
    struct claim *claim;        /* NULL without a fleet, and until a request has needed the world. */

    struct request *waiting; /* Oldest first. */
    struct session *driver;
    bool expects_order;    /* A part has just gone to the driver. */
    bool usage_may_differ; /* From what the fleet has been told. */
    open_tick tick;

    sim *sim;    /* NULL while nothing is loaded. */
    bool broken; /* It is to be unloaded without being saved. */
    world_header header;
    revision *running, *coming; /* That of the simulation, and that of its next tick. */
    uint64_t revision_notices;
    world_nav nav;
    world_nav coming_nav; /* For queries, while the coming revision has other meshes. */
    uint64_t lineage;     /* Tells this world from earlier ones of its name. */
    engine_limits limits;
    int64_t dt_remainder; /* In fractions of DT_FRACTION_UNIT. */
    struct driver_state driver_state;
    struct journaling journaling;
    input_context inputs;
    input_queue queue;
    struct checkpointer checkpointer;
    struct inspection inspection;
    history_choice history;
    const struct replica_hooks *replica; /* NULL for the real world. */
};

#endif
