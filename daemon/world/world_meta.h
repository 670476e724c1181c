/* A world's meta is what is stored of it beside its simulation. The stored form is a version, then the sections. */
#ifndef DAEMON_WORLD_WORLD_META_H
#define DAEMON_WORLD_WORLD_META_H

#include "daemon/world/state/live_world.h"

typedef struct world_meta {
    uint64_t version;
    /* Each is a run of spans. A batch takes two: its origin and its records. The changes are only promised. */
    span specs, meshes, closed_areas, batches, changes;
    history_choice history;

    /* From version 2 on. */
    journal_mark mark;
    uint64_t lineage;
    engine_limits limits;
    int64_t dt_remainder;
    span writers, driver;
} world_meta;

/* Whether a checkpoint holds the actors. With persist: cooldowns it does while there is a driver, which may resume. */
static inline bool world_stores_actors(const live_world *world)
{
    return world->header.persist == PERSIST_ALL || world->driver_state.terms.identity;
}

void meta_write(const live_world *world, buffer *out);
bool meta_read(span bytes, world_meta *meta, error *err);
bool meta_read_names(span list, name_table *names, error *err);
/* After the simulation has been restored. It leaves the promised changes to the caller. */
bool meta_restore(live_world *world, const world_meta *meta, error *err);

#endif
