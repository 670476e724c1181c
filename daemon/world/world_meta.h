/* A world's meta is what is stored of it beside its simulation. The stored form is a version, then the sections. */
#ifndef DAEMON_WORLD_WORLD_META_H
#define DAEMON_WORLD_WORLD_META_H

#include "daemon/world/live_world.h"

/* Each is a run of spans. A batch takes two: its writer and its records. */
typedef struct world_meta {
    span specs, meshes, closed_areas, batches, changes;
    uint32_t history_length;
} world_meta;

void meta_write(const live_world *world, buffer *out);
bool meta_read(span bytes, world_meta *meta, error *err);
bool meta_read_names(span list, name_table *names, error *err);
/* After the simulation has been restored. */
bool meta_restore(live_world *world, const world_meta *meta, error *err);

#endif
