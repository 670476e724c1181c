/* A world's state passes to and from the store as pages and cooldowns. A source gives them, and a loader takes them.
 * The engine can be either. */
#ifndef DAEMON_STORE_SIM_PAGES_H
#define DAEMON_STORE_SIM_PAGES_H

#include "core/run/snapshot.h"

typedef struct world_loader {
    void *context;
    bool (*page)(void *context, int64_t key, span bytes, error *err);
    bool (*cooldown)(void *context, const sim_cooldown *cooldown, error *err);
} world_loader;

/* Restores into a new simulation. */
world_loader loader_of_sim(sim *simulation);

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

#endif
