/* A trial loads a world that does not run here into a simulation of its own: to see whether an export is sound, or
 * to count the agents of another host's world. */
#ifndef DAEMON_WORLD_TRIAL_H
#define DAEMON_WORLD_TRIAL_H

#include "daemon/store/world_export.h"
#include "daemon/world/state/set_state.h"

/* Set the first two, and zero the rest. */
typedef struct world_trial {
    const world_set *set;
    bool uses_workers;
    sim *simulation;
    revision *trees;
} world_trial;

/* An import_trial_fn, whose context is a world_trial. */
bool trial_begin(void *context, const world_header *header, revision *trees, world_loader *loader, error *err);
/* Also if it has not begun. */
void trial_end(world_trial *trial);

#endif
