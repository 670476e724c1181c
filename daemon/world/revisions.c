#include "daemon/world/revisions.h"

revision *world_coming_revision(live_world *world)
{
    uint64_t notices = world->set->revision_notices;
    if (!world->coming || (!world->header.pin && notices != world->revision_notices)) {
        revision_release(world->coming);
        world->coming = store_latest_revision(world->set->store);
        world->revision_notices = notices;
    }
    return world->coming;
}

bool world_pin(live_world *world, uint64_t pin, error *err)
{
    revision *pinned = NULL;
    if (pin) {
        bool is_running = world->running && revision_number(world->running) == pin;
        pinned = is_running ? revision_retain(world->running) : store_load_revision(world->set->store, pin, err);
        if (!pinned)
            return false;
    }
    revision_release(world->coming);
    world->coming = pinned;
    world->header.pin = pin;
    return true;
}

bool world_follow_meshes(live_world *world, revision *source, bool replan, error *err)
{
    world_nav_source setting = {source, world->header.up, world->header.unit, world->set->settings->workers, replan};
    return world_nav_follow(&world->nav, world->sim, setting, err);
}

bool world_update_nav(live_world *world, error *err)
{
    /* A tick keeps the meshes that it began with. */
    bool keeps = world->tick.under_way && world->nav.source;
    return world_follow_meshes(world, keeps ? world->nav.source : world_coming_revision(world), true, err);
}

void world_note_assets_in_use(live_world *world)
{
    asset_usage used = {0}, former = world->used;
    bool whole = !world->sim || usage_add_agents(&used, world->sim);
    ARRAY_EACH (mesh, world->nav.meshes.texts)
        whole = whole && names_intern(&used.meshes, span_of(*mesh));
    pthread_mutex_lock(&world->lock);
    world->used = used;
    pthread_mutex_unlock(&world->lock);
    usage_free(&former);
    world->inputs.trees_may_differ = !whole; /* The next tick then tries again. */
}
