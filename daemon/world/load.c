#include "daemon/world/load.h"

#include "core/base/hash.h"
#include "daemon/base/heap.h"
#include "daemon/base/token.h"
#include "daemon/store/audit.h"
#include "daemon/store/checkpoint.h"
#include "daemon/store/copies.h"
#include "daemon/store/stored_revision.h"
#include "daemon/store/stored_world.h"
#include "daemon/store/troubles.h"
#include "daemon/world/checkpointer.h"
#include "daemon/world/journaling.h"
#include "daemon/world/replay.h"
#include "daemon/world/revisions.h"
#include "daemon/world/stats.h"
#include "daemon/world/world_meta.h"

enum { ACTORS_WORTH_A_TRIM = 10000 };

sim *world_make_sim(const world_set *set, const world_header *header, const revision *trees, bool uses_workers,
                    error *err)
{
    sim_def def = {.up = header->up,
                   .unit = header->unit,
                   .most_actors = set->settings->most_actors,
                   .path_budget = set->settings->path_budget,
                   .scalar = set->settings->scalar,
                   .trees = revision_trees(trees),
                   .executor = uses_workers ? pool_executor(set->pool) : (sim_executor){.workers = 1},
                   .clock_nanos = stats_clock_nanos};

    sim *made = sim_create(&def);
    if (!made)
        error_set(err, ERROR_MEMORY, "out of memory");
    return made;
}

/* `running` is set. */
static bool make_empty(live_world *world, error *err)
{
    world->header.meta = (span){0};
    world->limits = (engine_limits){world->set->settings->most_actors, world->set->settings->path_budget};
    world->checkpointer.stored = stored_world_create(world->set->store, world->name);
    world->checkpointer.snapshot = snapshot_create();
    if (!world->checkpointer.stored || !world->checkpointer.snapshot)
        return FAIL_MEMORY(err);
    world->sim = world_make_sim(world->set, &world->header, world->running,
                                !world->replica || world->replica->uses_workers, err);
    world->inputs = (input_context){.simulation = world->sim,
                                    .nav = &world->nav,
                                    .world_name = world->name,
                                    .declared = &world->driver_state.terms.declared};
    return world->sim;
}

bool world_create(live_world *world, world_header header, error *err)
{
    world->header = header;
    world->header.driver_left_at = 0;
    world->lineage = random_token();
    if (world_pin(world, header.pin, err))
        world->running = revision_retain(world_coming_revision(world));
    if (!world->running || !make_empty(world, err)) {
        world_unload(world);
        return false;
    }
    /* Whatever past is kept under its name is another world's. */
    world->checkpointer.dirty = world->checkpointer.wanted = world->checkpointer.needs_keyframe = true;
    return true;
}

/* `stored` gets the bytes that `meta` points into. */
static bool restore_checkpoint(live_world *world, buffer *stored, world_meta *meta, error *err)
{
    if (!store_find_world(world->set->store, world->name, &world->header, stored, err))
        return false;
    if (!meta_read(world->header.meta, meta, err))
        return FAIL(err, err->code, "world \"%s\": %s", world->name, err->text);
    /* Release 0.1.0 had no journal. This tells its checkpoints apart. */
    if (meta->version < 2)
        meta->mark.chain = hash_add(world->header.tick, (uint64_t)world->header.saved_at);
    world->running = store_load_revision(world->set->store, world->header.revision, err);
    if (!world->running || !world_pin(world, world->header.pin, err))
        return FAIL(err, err->code == ERROR_NOT_FOUND ? ERROR_DAMAGED : err->code, "world \"%s\": %s", world->name,
                    err->text);
    if (!make_empty(world, err) || !stored_world_load(world->checkpointer.stored, loader_of_sim(world->sim), err))
        return false;
    return (meta_restore(world, meta, err) && world_follow_meshes(world, false, err)) ||
           FAIL(err, err->code, "world \"%s\": %s", world->name, err->text);
}

bool world_restore_copy(live_world *world, span copy, journal_mark *mark, error *err)
{
    world_meta meta;
    span state;
    if (!checkpoint_copy_open(copy, &world->header, &state, err) || !meta_read(world->header.meta, &meta, err))
        return false;
    *mark = meta.mark;
    world->journaling.is_replaying = true;
    world->running = store_load_revision(world->set->store, world->header.revision, err);
    return world->running && make_empty(world, err) && checkpoint_copy_load(state, loader_of_sim(world->sim), err) &&
           meta_restore(world, &meta, err) && world_follow_meshes(world, false, err);
}

/* A crash came between storing these changes and making them. */
static bool keep_promises(live_world *world, span promises, error *err)
{
    for (reader in = reader_of(promises); in.rest.size;) {
        if (change_make(world, reader_span(&in), err))
            continue;
        /* A pin may be to a revision that has been pruned since. */
        if (err->code != ERROR_NOT_FOUND)
            return FAIL(err, err->code, "world \"%s\": %s", world->name, err->text);
        log_warning("world \"%s\" drops a change that was under way: %s", world->name, err->text);
    }
    return true;
}

/* `cause` is why the replay stopped early, or NULL. */
static void report_recovery(live_world *world, const replay *run, const char *cause)
{
    unsigned long long from = world->header.tick, to = sim_get_info(world->sim).tick;
    store_log(world->set->store, "copsed", world->name, "recover", "from tick %llu to tick %llu%s%s", from, to,
              cause ? ", where it stopped: " : "", cause ? cause : "");
    if (cause) {
        error trouble;
        error_set(&trouble, ERROR_DAMAGED, "world \"%s\" is back at tick %llu, short of the end of its journal: %s",
                  world->name, to, cause);
        log_error("%s", trouble.text);
        store_report_trouble(world->set->store, world->name, TROUBLE_JOURNAL, &trouble);
    } else if (run->lacks_entries) {
        log_warning("world \"%s\" is back at tick %llu: later entries of its journal had not all reached the disk",
                    world->name, to);
    }
}

/* A replay shows only afterwards that a tick has gone wrong. The next then starts anew, and stops before that tick. */
static bool recover(live_world *world, buffer *stored, replay *run, error *err)
{
    world_meta meta;
    error failure = {0};
    do {
        failure = run->failure.code ? run->failure : failure;
        if (world->sim)
            world_unload(world);
        if (!restore_checkpoint(world, stored, &meta, err))
            return false;
        *run = (replay){.mark = meta.mark, .promises = meta.changes, .stop_at = run->failed_at};
        if (!world_replay(world, run, err))
            return FAIL(err, err->code, "world \"%s\" cannot be recovered: %s", world->name, err->text);
    } while (run->failure.code);

    const char *cause = failure.code      ? failure.text
                        : run->is_damaged ? "entries that were on the disk are damaged or missing"
                                          : NULL;
    if (run->has_files)
        report_recovery(world, run, cause);
    journal_mark end = run->mark;
    if (cause)
        end = (journal_mark){meta.mark.sequence + 1 > end.sequence ? meta.mark.sequence + 1 : end.sequence,
                             random_token()};
    world->checkpointer.dirty |= run->has_files || (world->claim && claim_is_ahead(world->claim));
    /* A replay that has stopped short goes on with other ticks than the past holds. */
    past_check_world(world->set->past, world->name, world->lineage, cause ? 0 : end.sequence);
    /* A power cut may have taken the last entries that the checkpoint covers. */
    world->checkpointer.needs_keyframe = run->has_files;
    /* A driver that had turned the storing off was cut short before the world's rows were removed. */
    if (world->header.persist == PERSIST_NONE)
        return true;
    return world_open_journal(world, meta.mark.sequence, end, cause, err) && keep_promises(world, run->promises, err);
}

bool world_load(live_world *world, error *err)
{
    if (world->sim)
        return true;
    buffer meta = {0};
    replay run = {0};
    bool loaded = recover(world, &meta, &run, err);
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
    if (run.has_files)
        checkpoint_and_wait(world);
    pthread_mutex_lock(&world->lock);
    world->stats.saved_tick = world->header.tick;
    world->stats.saved_at = world->header.saved_at;
    pthread_mutex_unlock(&world->lock);
    world_note_assets_in_use(world);
    stats_publish(world);
    return true;
}

void world_unload(live_world *world)
{
    bool large = world->stats.info.slots >= ACTORS_WORTH_A_TRIM;
    world->set->inspector->close(world);
    world_close_journal(world);
    if (world->checkpointer.snapshot)
        snapshot_destroy(world->checkpointer.snapshot);
    stored_world_free(world->checkpointer.stored);
    buffer_free(&world->checkpointer.meta);
    ARRAY_FREE(world->checkpointer.for_keeper.revisions);
    if (world->sim)
        sim_destroy(world->sim);
    world_nav_free(&world->nav);
    world_nav_free(&world->coming_nav);
    driver_state_free(&world->driver_state);
    input_context_free(&world->inputs);
    input_queue_free(&world->queue);
    revision_release(world->running);
    revision_release(world->coming);
    world->checkpointer = (struct checkpointer){0};
    world->header = (world_header){0};
    world->sim = NULL;
    world->running = world->coming = NULL;
    world->broken = world->journaling.has_limits = false;
    world->tick = (open_tick){0};
    world->lineage = 0;
    world->dt_remainder = 0;
    world_note_assets_in_use(world);
    pthread_mutex_lock(&world->lock);
    world->stats = (world_stats){.busy_nanos = world->stats.busy_nanos};
    pthread_mutex_unlock(&world->lock);
    if (world->replica)
        return;
    if (large)
        heap_trim();
    else
        heap_trim_if_due();
}
