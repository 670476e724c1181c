/* Loading, creating and unloading a world, and what it holds beside its simulation. */
#include "daemon/world/live_world.h"

#include <malloc.h>

enum { ACTORS_WORTH_A_TRIM = 10000, MICROS_BETWEEN_TRIMS = 5000000 };

sim *world_make_sim(const world_set *set, const world_record *record, const revision *trees, error *err)
{
    sim_def def = {.up = record->up,
                   .unit = record->unit,
                   .most_actors = set->chosen->most_actors,
                   .path_budget = set->chosen->path_budget,
                   .scalar = set->chosen->scalar,
                   .trees = revision_trees(trees),
                   .executor = pool_executor(set->pool)};
    if (!store_next_epoch(set->disk, &def.epoch, err))
        return NULL;
    sim *made = sim_create(&def);
    if (!made)
        error_set(err, ERROR_MEMORY, "out of memory");
    return made;
}

revision *world_coming_revision(live_world *world)
{
    uint64_t notices = world->set->revision_notices;
    if (!world->coming || (!world->record.pin && notices != world->revision_notices)) {
        revision_release(world->coming);
        world->coming = store_latest_revision(world->set->disk);
        world->revision_notices = notices;
    }
    return world->coming;
}

bool world_pin(live_world *world, uint64_t pin, error *err)
{
    revision *pinned = NULL;
    if (pin) {
        bool is_running = world->running && revision_number(world->running) == pin;
        pinned = is_running ? revision_retain(world->running) : store_load_revision(world->set->disk, pin, err);
        if (!pinned)
            return false;
    }
    revision_release(world->coming);
    world->coming = pinned;
    world->record.pin = pin;
    return true;
}

static bool follow(live_world *world, revision *source, bool replan, error *err)
{
    terrain_setting setting = {source, world->record.up, world->record.unit, world->set->chosen->workers, replan};
    return terrain_follow(&world->land, world->sim, setting, err);
}

bool world_update_terrain(live_world *world, error *err)
{
    /* A tick keeps the meshes that it began with. */
    bool keeps = world->tick.under_way && world->land.source;
    return follow(world, keeps ? world->land.source : world_coming_revision(world), true, err);
}

void world_note_assets_in_use(live_world *world)
{
    asset_usage used = {0}, former = world->used;
    bool whole = !world->sim || usage_add_agents(&used, world->sim);
    ARRAY_EACH (mesh, world->land.meshes.texts)
        whole = whole && names_intern(&used.meshes, span_of(*mesh));
    pthread_mutex_lock(&world->lock);
    world->used = used;
    pthread_mutex_unlock(&world->lock);
    usage_free(&former);
    world->desk.trees_may_differ = !whole; /* The next tick then tries again. */
}

int64_t world_offline_micros(const live_world *world)
{
    if (world->driver || world->record.offline != OFFLINE_ELAPSE || world->record.driver_left_at <= 0)
        return 0;
    int64_t away = clock_micros(CLOCK_REALTIME) - world->record.driver_left_at;
    return away < 0 ? 0 : away < LIMIT_DURATION_MICROS ? away : LIMIT_DURATION_MICROS;
}

/* ---- The queue ---- */

static bool goes_before(const char *writer, const char *other)
{
    return *writer && (!*other || strcmp(writer, other) < 0);
}

static bool insert_batch(live_world *world, uint32_t at, const char *writer, uint64_t token)
{
    char *name = ARRAY_RESERVE(world->queue, (size_t)world->queue.count + 1) ? strdup(writer) : NULL;
    if (!name)
        return false;
    queued_batch *place = world->queue.items + at;
    memmove(place + 1, place, (world->queue.count++ - at) * sizeof *place);
    *place = (queued_batch){.writer = name, .token = token};
    return true;
}

bool world_queue_batch(live_world *world, const char *writer, uint64_t token, span records, error *err)
{
    uint32_t at = world->queue.count;
    while (at && goes_before(writer, world->queue.items[at - 1].writer))
        at--;
    /* A session's batches are joined, so that the queue stays short while nobody ticks. */
    if (at && token && world->queue.items[at - 1].token == token)
        at--;
    else if (!insert_batch(world, at, writer, token))
        return FAIL_MEMORY(err);
    if (!buffer_reserve(&world->queue.items[at].records, records.size))
        return FAIL_MEMORY(err);
    buffer_put(&world->queue.items[at].records, records.bytes, records.size);
    world->queued_bytes += records.size;
    world->saving.dirty = true;
    return true;
}

void world_clear_queue(live_world *world)
{
    ARRAY_EACH (batch, world->queue) {
        free(batch->writer);
        buffer_free(&batch->records);
    }
    world->queue.count = 0;
    world->queued_bytes = 0;
}

/* ---- Loading ---- */

/* `running` is set. */
static bool make_empty(live_world *world, error *err)
{
    world->record.extra = (span){0};
    world->saving.stored = stored_world_create(world->set->disk, world->name);
    world->saving.snapshot = snapshot_create();
    if (!world->saving.stored || !world->saving.snapshot)
        return FAIL_MEMORY(err);
    world->sim = world_make_sim(world->set, &world->record, world->running, err);
    world->desk = (input_desk){
        .world = world->sim, .land = &world->land, .world_name = world->name, .declared = &world->declared};
    return world->sim;
}

bool world_create(live_world *world, world_record record, error *err)
{
    world->record = record;
    world->record.driver_left_at = 0;
    if (world_pin(world, record.pin, err))
        world->running = revision_retain(world_coming_revision(world));
    if (!world->running || !make_empty(world, err)) {
        world_unload(world);
        return false;
    }
    world->saving.dirty = world->saving.wanted = true;
    return true;
}

static bool restore(live_world *world, error *err)
{
    world_extra extra;
    if (!extra_read(world->record.extra, &extra, err))
        return FAIL(err, err->code, "world \"%s\": %s", world->name, err->text);
    world->running = store_load_revision(world->set->disk, world->record.revision, err);
    if (!world->running || !world_pin(world, world->record.pin, err))
        return FAIL(err, err->code == ERROR_NOT_FOUND ? ERROR_DAMAGED : err->code, "world \"%s\": %s", world->name,
                    err->text);
    if (!make_empty(world, err) || !stored_world_load(world->saving.stored, loader_of_sim(world->sim), err))
        return false;
    if (!extra_restore(world, &extra, err) || !follow(world, world->running, false, err))
        return FAIL(err, err->code, "world \"%s\": %s", world->name, err->text);
    world->saving.dirty = extra.changes.size;
    return true;
}

bool world_load(live_world *world, error *err)
{
    if (world->sim)
        return true;
    buffer extra = {0};
    bool loaded = store_find_world(world->set->disk, world->name, &world->record, &extra, err) && restore(world, err);
    buffer_free(&extra);
    if (!loaded) {
        if (err->code != ERROR_NOT_FOUND)
            log_error("%s", err->text);
        world_unload(world);
        return false;
    }
    pthread_mutex_lock(&world->lock);
    world->figures.saved_tick = world->record.tick;
    world->figures.saved_at = world->record.saved_at;
    pthread_mutex_unlock(&world->lock);
    world_note_assets_in_use(world);
    figures_publish(world);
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
    bool large = world->figures.info.slots >= ACTORS_WORTH_A_TRIM;
    world->set->inspector->close(world);
    if (world->saving.snapshot)
        snapshot_destroy(world->saving.snapshot);
    stored_world_free(world->saving.stored);
    buffer_free(&world->saving.extra);
    if (world->sim)
        sim_destroy(world->sim);
    terrain_free(&world->land);
    input_desk_free(&world->desk);
    world_clear_queue(world);
    ARRAY_FREE(world->queue);
    revision_release(world->running);
    revision_release(world->coming);
    world->saving = (checkpointer){0};
    world->record = (world_record){0};
    world->sim = NULL;
    world->running = world->coming = NULL;
    world->broken = false;
    world_note_assets_in_use(world);
    pthread_mutex_lock(&world->lock);
    world->figures = (world_figures){.busy_nanos = world->figures.busy_nanos};
    pthread_mutex_unlock(&world->lock);
    give_memory_back(world->set, large);
}
