/* What a daemon's live worlds share, and the list of them. world_set.h adds worlds to it and takes them out. */
#ifndef DAEMON_WORLD_STATE_SET_STATE_H
#define DAEMON_WORLD_STATE_SET_STATE_H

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

#endif
