#include "daemon/world/revisions.h"

#include "daemon/nav/agent_queries.h"
#include "daemon/store/stored_revision.h"
#include "daemon/world/journaling.h"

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
    world->usage_may_differ = true;
    return true;
}

revision *world_find_revision(live_world *world, uint64_t number, error *err)
{
    if (world->replica && world->replica->edit_revision)
        return world->replica->edit_revision(world, number, err);
    if (number == revision_number(world->running))
        return revision_retain(world->running);
    if (world->coming && number == revision_number(world->coming))
        return revision_retain(world->coming);
    return store_load_revision(world->set->store, number, err);
}

void world_move_to_revision(live_world *world, revision *target)
{
    if (target == world->running) {
        revision_release(target);
    } else {
        sim_reload(world->sim, revision_trees(target));
        world_journal_hold(world, world->running);
        world->running = target;
        world->inputs.trees_may_differ = true;
    }
    world->inputs.trees = revision_trees(world->running);
    world_update_nav(world);
}

static world_nav_source nav_source(const live_world *world, revision *source, bool replan)
{
    return (world_nav_source){
        source, world->header.up, world->header.unit, world->set->settings->workers, agent_queries_of, replan};
}

bool world_follow_meshes(live_world *world, bool replan, error *err)
{
    return world_nav_follow(&world->nav, world->sim, nav_source(world, world->running, replan), err);
}

void world_update_nav(live_world *world)
{
    if (world->coming_nav.source)
        world_nav_free(&world->coming_nav);
    /* Only memory can be lacking. What agents decide on the wrong meshes or doors must not be kept. */
    world->broken |= !world_follow_meshes(world, true, NULL);
}

world_nav *world_nav_for_queries(live_world *world, error *err)
{
    revision *coming = world->tick.under_way ? world->running : world_coming_revision(world);
    if (world_nav_has_meshes_of(&world->nav, coming))
        return &world->nav;
    world_nav *nav = &world->coming_nav;
    bool copied = nav->source || world_nav_copy_choices(nav, &world->nav) || FAIL_MEMORY(err);
    if (copied && world_nav_follow(nav, NULL, nav_source(world, coming, false), err))
        return nav;
    world_nav_free(nav);
    return NULL;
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
    world->usage_may_differ = true;
    world->inputs.trees_may_differ = !whole; /* The next tick then tries again. */
}
