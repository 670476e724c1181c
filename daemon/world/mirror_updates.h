/* Writes the updates that keep a client's mirror of a world right. */
#ifndef DAEMON_WORLD_MIRROR_UPDATES_H
#define DAEMON_WORLD_MIRROR_UPDATES_H

#include "daemon/input/batch.h"
#include "schema/wire/updates.h"

/* For a client that has the catalog up to `known`. */
typedef struct update_writer {
    sim *simulation;
    catalog_cursor known;
    bool with_links; /* A library of release 0.1.0 would take them for damage. */
    buffer bytes;
} update_writer;

#define CATALOG_ALL_KNOWN ((catalog_cursor){UINT32_MAX, UINT32_MAX, UINT32_MAX})

void updates_of_catalog(update_writer *out);
/* Takes the changes for the driver's mirror of the blackboards. */
void updates_of_keys(update_writer *out);
void updates_of_paths(update_writer *out);
/* Those that the last tick changed, or all that motion has. */
void updates_of_poses(update_writer *out, bool all_of_them);
/* Tells the truth about an actor and its blackboard. */
void updates_of_correction(update_writer *out, actor_ref actor);
/* The same for each live actor, for a driver that may have missed changes. */
void updates_of_blackboards(update_writer *out);
/* Every slot, actor and blackboard. */
void updates_of_everything(update_writer *out);
void updates_of_places(update_writer *out);
/* Takes them, if there are any. */
void updates_of_refusals(update_writer *out, refusals *refused);
/* Takes the changes to the blackboards, for nobody. */
void updates_discard(sim *simulation);

#endif
