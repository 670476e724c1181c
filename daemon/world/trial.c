#include "daemon/world/trial.h"

#include "daemon/world/load.h"

bool trial_begin(void *context, const world_header *header, revision *trees, world_loader *loader, error *err)
{
    world_trial *trial = context;
    trial->trees = revision_retain(trees);
    trial->simulation = world_make_sim(trial->set, header, trees, trial->uses_workers, err);
    if (trial->simulation)
        *loader = loader_of_sim(trial->simulation);
    return trial->simulation;
}

void trial_end(world_trial *trial)
{
    if (trial->simulation)
        sim_destroy(trial->simulation);
    revision_release(trial->trees);
}
