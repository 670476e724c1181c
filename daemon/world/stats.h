/* A world's statistics are what other threads may know of it. Its thread publishes them under the world's lock. */
#ifndef DAEMON_WORLD_STATS_H
#define DAEMON_WORLD_STATS_H

#include "daemon/store/stored_world.h"
#include "daemon/world/world_set.h"

enum { RECENT_TICKS = 256 };

typedef struct tick_timing {
    int64_t ended_at, busy_nanos;
} tick_timing;

/* Zeroed, a world keeps its past for the default duration. Like its other settings, this outlasts a fresh start. */
typedef struct history_choice {
    bool is_made;
    uint32_t seconds;
    uint32_t length; /* How many decisions agent.history lists if it is not told. 0: as many as it can. */
} history_choice;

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

int64_t stats_clock_nanos(void);
/* Lets other threads see the world as it is now. */
void stats_publish(live_world *world);
/* Likewise, and counts the tick that has just ended. */
void stats_count_tick(live_world *world, size_t events);

#endif
