#include "daemon/world/load.h"

#include "daemon/world/revisions.h"
#include "daemon/world/world_meta.h"

#include <malloc.h>

enum { ACTORS_WORTH_A_TRIM = 10000, MICROS_BETWEEN_TRIMS = 5000000 };

sim *world_make_sim(const world_set *set, const world_header *header, const revision *trees, error *err)
{
    sim_def def = {.up = header->up,
                   .unit = header->unit,
                   .most_actors = set->settings->most_actors,
                   .path_budget = set->settings->path_budget,
                   .scalar = set->settings->scalar,
                   .trees = revision_trees(trees),
                   .executor = pool_executor(set->pool)};
    if (!store_next_epoch(set->store, &def.epoch, err))
        return NULL;
    sim *made = sim_create(&def);
    if (!made)
        error_set(err, ERROR_MEMORY, "out of memory");
    return made;
}

/* `running` is set. */
static bool make_empty(live_world *world, error *err)
{
    world->header.meta = (span){0};
    world->checkpointer.stored = stored_world_create(world->set->store, world->name);
    world->checkpointer.snapshot = snapshot_create();
    if (!world->checkpointer.stored || !world->checkpointer.snapshot)
        return FAIL_MEMORY(err);
    world->sim = world_make_sim(world->set, &world->header, world->running, err);
    world->inputs = (input_context){
        .simulation = world->sim, .nav = &world->nav, .world_name = world->name, .declared = &world->declared};
    return world->sim;
}

bool world_create(live_world *world, world_header header, error *err)
{
    world->header = header;
    world->header.driver_left_at = 0;
    if (world_pin(world, header.pin, err))
        world->running = revision_retain(world_coming_revision(world));
    if (!world->running || !make_empty(world, err)) {
        world_unload(world);
        return false;
    }
    world->checkpointer.dirty = world->checkpointer.wanted = true;
    return true;
}

static bool restore(live_world *world, error *err)
{
    world_meta meta;
    if (!meta_read(world->header.meta, &meta, err))
        return FAIL(err, err->code, "world \"%s\": %s", world->name, err->text);
    world->running = store_load_revision(world->set->store, world->header.revision, err);
    if (!world->running || !world_pin(world, world->header.pin, err))
        return FAIL(err, err->code == ERROR_NOT_FOUND ? ERROR_DAMAGED : err->code, "world \"%s\": %s", world->name,
                    err->text);
    if (!make_empty(world, err) || !stored_world_load(world->checkpointer.stored, loader_of_sim(world->sim), err))
        return false;
    if (!meta_restore(world, &meta, err) || !world_follow_meshes(world, world->running, false, err))
        return FAIL(err, err->code, "world \"%s\": %s", world->name, err->text);
    world->checkpointer.dirty = meta.changes.size;
    return true;
}

bool world_load(live_world *world, error *err)
{
    if (world->sim)
        return true;
    buffer meta = {0};
    bool loaded = store_find_world(world->set->store, world->name, &world->header, &meta, err) && restore(world, err);
    buffer_free(&meta);
    if (!loaded) {
        if (err->code != ERROR_NOT_FOUND)
            log_error("%s", err->text);
        if (err->code == ERROR_DAMAGED)
            store_report_trouble(world->set->store, world->name, TROUBLE_CHECKPOINT, err);
        world_unload(world);
        return false;
    }
    store_withdraw_trouble(world->set->store, world->name, TROUBLE_CHECKPOINT);
    pthread_mutex_lock(&world->lock);
    world->stats.saved_tick = world->header.tick;
    world->stats.saved_at = world->header.saved_at;
    pthread_mutex_unlock(&world->lock);
    world_note_assets_in_use(world);
    stats_publish(world);
    return true;
}

/* Each thread's heap keeps what was freed in it, and worlds come and go on ever different heaps. */
static void give_memory_back(world_set *set, bool at_once)
{
    int64_t now = clock_micros(CLOCK_MONOTONIC);
    if (!at_once && now - set->trimmed_at < MICROS_BETWEEN_TRIMS)
        return;
    set->trimmed_at = now;
    malloc_trim(0);
}

void world_unload(live_world *world)
{
    bool large = world->stats.info.slots >= ACTORS_WORTH_A_TRIM;
    world->set->inspector->close(world);
    if (world->checkpointer.snapshot)
        snapshot_destroy(world->checkpointer.snapshot);
    stored_world_free(world->checkpointer.stored);
    buffer_free(&world->checkpointer.meta);
    if (world->sim)
        sim_destroy(world->sim);
    world_nav_free(&world->nav);
    input_context_free(&world->inputs);
    input_queue_free(&world->queue);
    revision_release(world->running);
    revision_release(world->coming);
    world->checkpointer = (struct checkpointer){0};
    world->header = (world_header){0};
    world->sim = NULL;
    world->running = world->coming = NULL;
    world->broken = false;
    world_note_assets_in_use(world);
    pthread_mutex_lock(&world->lock);
    world->stats = (world_stats){.busy_nanos = world->stats.busy_nanos};
    pthread_mutex_unlock(&world->lock);
    give_memory_back(world->set, large);
}
