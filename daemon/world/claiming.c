#include "daemon/world/claiming.h"

#include "core/base/file.h"
#include "daemon/fleet/checkpoints.h"
#include "daemon/journal/files.h"
#include "daemon/store/audit.h"
#include "daemon/store/stored_world.h"
#include "daemon/store/world_export.h"
#include "daemon/world/checkpointer.h"
#include "daemon/world/load.h"
#include "daemon/world/mailbox.h"
#include "daemon/world/revision_check.h"
#include "daemon/world/world_meta.h"

#include <inttypes.h>
#include <stdio.h>

/* Returns the claim that it had. */
static struct claim *publish(live_world *world, struct claim *claim)
{
    struct claim *before = world->claim;
    pthread_mutex_lock(&world->lock);
    world->claim = claim;
    pthread_mutex_unlock(&world->lock);
    return before;
}

static bool remove_local_copy(live_world *world, error *err)
{
    world_unload(world);
    bool is_stored = false;
    if (!store_has_world(world->set->store, world->name, &is_stored, err) ||
        (is_stored && !store_remove_world(world->set->store, world->name, err)))
        return false;
    journal_remove(world->set->settings->state, world->name);
    return true;
}

static bool export_aside(live_world *world, error *err)
{
    if (world->checkpointer.dirty)
        checkpoint_and_wait(world);
    if (world->stats.storage_failure.code)
        return FAIL(err, ERROR_STORAGE, "%s", world->stats.storage_failure.text);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/aside-%016" PRIx64 "-%" PRId64 ".world", world->set->settings->state,
             journal_hash_of(world->name), clock_micros(CLOCK_REALTIME));
    const name_table *meshes = &world->nav.meshes;
    buffer exported = {0};
    bool is_written =
        store_export_world(world->set->store, world->name, meshes->texts.items, meshes->texts.count, &exported, err) &&
        file_write_private(path, buffer_span(&exported), err);
    buffer_free(&exported);
    if (!is_written)
        return false;
    log_warning("the fleet has a later state of world \"%s\"; this host's copy is kept as %s", world->name, path);
    store_log(world->set->store, "copsed", world->name, "set_aside", "at tick %" PRIu64 ", as %s",
              sim_get_info(world->sim).tick, path);
    return true;
}

/* A copy that is damaged, or was never stored, has nothing to keep. */
static bool set_aside(live_world *world, error *err)
{
    bool is_kept = world_load(world, err) && export_aside(world, err);
    world_unload(world);
    return (is_kept || err->code == ERROR_DAMAGED || err->code == ERROR_NOT_FOUND) && remove_local_copy(world, err);
}

bool world_make_claim(live_world *world, claim_reach reach, claimant asker, error *err)
{
    struct fleet *fleet = world->set->fleet;
    if (!fleet || world->claim)
        return true;
    claim_def def = {world->name, reach, world_wake, world, asker};
    struct claim *claim = claim_world(fleet, def, err);
    if (!claim && err->code == ERROR_STALE && set_aside(world, err))
        claim = claim_world(fleet, def, err);
    if (claim && claim_follows_another_host(claim))
        past_forget(world->set->past, world->name);
    publish(world, claim);
    return claim;
}

void world_describe_usage(live_world *world)
{
    if (!world->claim || !world->usage_may_differ)
        return;
    buffer usage = {0};
    if (world->sim)
        world_encode_usage(world, &usage);
    world->usage_may_differ = usage.failed;
    if (!usage.failed)
        claim_describe_usage(world->claim, world->driver, &usage);
    buffer_free(&usage);
}

bool world_hand_back(live_world *world)
{
    if (!world->claim)
        return true;
    error why = world->stats.storage_failure;
    if (!world->sim && claim_is_ahead(world->claim) && world_load(world, &why))
        return false;
    /* The fleet's copy may be a moment older than a damaged one here, but it is whole. */
    bool has_nothing_more = !why.code || why.code == ERROR_DAMAGED || why.code == ERROR_NOT_FOUND;
    world_unload(world);
    struct claim *claim = publish(world, NULL);
    if (!has_nothing_more || !remove_local_copy(world, &why))
        claim_free(claim);
    else if (!claim_hand_back(claim, &why))
        log_warning("world \"%s\" is saved, but could not be handed back yet: %s", world->name, why.text);
    return true;
}

void world_give_up_claim(live_world *world)
{
    error why;
    claim_free(publish(world, NULL));
    if (!set_aside(world, &why))
        log_error("another host has taken world \"%s\", and this one's copy cannot be set aside: %s", world->name,
                  why.text);
}

bool world_send_import(live_world *world, error *err)
{
    if (!world->claim || claim_send_checkpoint_now(world->claim, err))
        return true;
    remove_local_copy(world, &(error){0});
    claim_free(publish(world, NULL));
    return false;
}
