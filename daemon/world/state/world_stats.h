/* A world's statistics are what other threads may know of it. They are under the world's lock. */
#ifndef DAEMON_WORLD_STATE_WORLD_STATS_H
#define DAEMON_WORLD_STATE_WORLD_STATS_H

#include "core/run/sim.h"
#include "daemon/store/world_header.h"
#include "daemon/world/state/history_choice.h"

enum { RECENT_TICKS = 256 };

typedef struct tick_timing {
    int64_t ended_at, busy_nanos;
} tick_timing;

typedef struct world_stats {
    bool loaded;
    world_header header;
    history_choice history;
    uint64_t lineage;
    sim_info info;
    uint64_t ticks, events, questions, refused_inputs, checkpoints, checkpoint_bytes, saved_tick;
    int64_t busy_nanos, phase_nanos[PHASE_COUNT];
    int64_t saved_at; /* Real time; 0 for never. */
    error storage_failure;
    tick_timing recent[RECENT_TICKS];
} world_stats;

#endif
