/* The world set holds a daemon's live worlds, their threads, and what they share. */
#ifndef DAEMON_WORLD_WORLD_SET_H
#define DAEMON_WORLD_WORLD_SET_H

#include "core/base/array.h"
#include "daemon/base/log.h"
#include "daemon/base/request.h"
#include "daemon/base/worker_pool.h"
#include "daemon/fleet/fleet.h"
#include "daemon/store/store.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct world_set world_set;
typedef struct live_world live_world;

enum { RECENT_ENDINGS = 32 };

/* Why a session ended, for when its client next calls. */
typedef struct session_ending {
    uint64_t token;
    error why;
} session_ending;

struct world_set {
    const struct settings *settings;
    struct store *store;
    struct fleet *fleet; /* NULL without one. */
    const struct world_inspector *inspector;
    struct past_keeper *past;
    struct lookback *lookback;
    worker_pool *pool;
    struct session_socket *session_socket;
    uint64_t instance; /* The high bits of this run's session tokens. */
    uint32_t cores;
    _Atomic uint64_t revision_notices;
    _Atomic uint32_t sessions, read_only_sessions, awake_worlds;
    _Atomic int64_t trimmed_at;
    _Atomic int64_t real_time_at_boot; /* See offline_time.h. */
    atomic_bool stopping;

    pthread_mutex_t lock;
    pthread_cond_t count_fell;
    ARRAY(live_world *) worlds; /* By name. */
    uint32_t threads;
    uint32_t recovering;     /* Worlds, at the start. */
    int64_t past_busy_nanos; /* Of worlds that have been unloaded. */
    error unsaved;           /* Why a world was lost at the stop. */
    session_ending endings[RECENT_ENDINGS];
    uint32_t ending_count;
};

/* With the set's lock held. NULL if it has no thread. */
live_world *worlds_find(const world_set *set, const char *name);
/* With the set's lock held. Adds a world with nothing loaded, and starts `run` on a new thread, for that world. */
bool worlds_add(world_set *set, const char *name, void *(*run)(void *world), live_world **added, error *err);
/* Takes an unloaded world out of the set, unless it has mail. Its thread must then call worlds_free_world. */
bool worlds_let_go(live_world *world);
/* The last thing that a world's thread does. */
void worlds_free_world(live_world *world);

typedef void aside_fn(world_set *set, struct request *request);
/* Runs it on a thread of its own, for work that reads the disk. False if it has refused the request instead. */
bool worlds_run_aside(world_set *set, aside_fn *run, struct request *request);

/* Any thread. The store has a new latest revision: worlds that are not pinned move to it in their next tick. */
void worlds_notice_revision(world_set *worlds);

#endif
