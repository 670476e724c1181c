/* When a world is saved, and who waits for that. One checkpoint is in flight at a time; wishes for more coalesce.
 *
 * An administrative change takes two. The first holds it as a promise, which a load would keep, while the world ticks
 * on without it. Once that is on disk the change is made, and the second puts its effect into the rows. */
#include "daemon/world/live_world.h"

/* A world that nobody ticks tries a failing disk this often. */
#define RETRY_MICROS MICROS_PER_SECOND

bool checkpoint_is_quiet(const live_world *world)
{
    return !world->saving.in_flight && !world->saving.waiters;
}

/* ---- Waiters ---- */

static void release(live_world *world, waiter *done, const error *failure)
{
    if (failure) {
        json_decref(done->reply);
        request_fail(done->asked, failure);
    } else if (done->saved) {
        done->saved(world, done->asked);
    } else {
        request_reply(done->asked, done->reply);
    }
    buffer_free(&done->change);
}

static void add_waiter(live_world *world, waiter wish)
{
    waiter *added = !wish.change.failed && (wish.saved || wish.reply) ? malloc(sizeof *added) : NULL;
    if (!added) {
        release(world, &wish, &(error){ERROR_MEMORY, "out of memory"});
        return;
    }
    *added = wish;
    waiter **end = &world->saving.waiters;
    while (*end)
        end = &(*end)->next;
    *end = added;
    if (!wish.in_flight)
        world->saving.dirty = world->saving.wanted = true;
}

void checkpoint_then(live_world *world, request *asked, saved_fn *saved)
{
    if (world->saving.dirty || world->saving.in_flight)
        add_waiter(world, (waiter){.asked = asked, .saved = saved, .in_flight = !world->saving.dirty});
    else
        saved(world, asked);
}

void checkpoint_change(live_world *world, request *asked, buffer *change, json_t *reply)
{
    add_waiter(world, (waiter){.asked = asked, .reply = reply, .change = *change});
    *change = (buffer){0};
}

void checkpoint_refuse_waiters(live_world *world, const error *why)
{
    while (world->saving.waiters) {
        waiter *first = world->saving.waiters;
        world->saving.waiters = first->next;
        release(world, first, first->durable ? NULL : why);
        free(first);
    }
}

static bool make_change(live_world *world, waiter *promised, error *err)
{
    const request *asked = promised->asked;
    bool made = change_make(world, buffer_span(&promised->change), err);
    world->saving.dirty = world->saving.wanted = true;
    buffer_free(&promised->change);
    promised->in_flight = false;
    promised->durable = made;
    if (!made)
        return false;
    json_object_del(asked->arguments, "world");
    char *detail = json_dumps(asked->arguments, JSON_COMPACT);
    store_log(world->set->disk, asked->client, world->name, asked->operation, "%s", detail ? detail : "");
    free(detail);
    figures_publish(world);
    return true;
}

static void release_waiters(live_world *world, const error *failure)
{
    for (waiter **place = &world->saving.waiters; *place;) {
        waiter *each = *place;
        const error *verdict = each->durable ? NULL : failure;
        error err;
        bool stays = !each->in_flight;
        if (!stays && !failure && each->change.size) {
            stays = make_change(world, each, &err);
            verdict = &err;
        }
        if (stays) {
            place = &each->next;
            continue;
        }
        *place = each->next;
        release(world, each, verdict);
        free(each);
    }
}

/* ---- One checkpoint ---- */

static void give_up(live_world *world, const error *failure)
{
    pthread_mutex_lock(&world->set->lock);
    world->set->unsaved = *failure;
    pthread_mutex_unlock(&world->set->lock);
    world->saving.dirty = false;
}

static void conclude(live_world *world, const error *cause, uint64_t bytes)
{
    checkpointer *saving = &world->saving;
    world_figures *figures = &world->figures;
    error failure = {0};
    if (cause)
        error_set(&failure, cause->code, "world \"%s\" could not be saved: %s", world->name, cause->text);
    if (cause && !figures->storage_failure.code)
        log_error("%s", failure.text);
    if (!cause && figures->storage_failure.code)
        log_warning("world \"%s\" is being saved again", world->name);
    pthread_mutex_lock(&world->lock);
    figures->storage_failure = failure;
    if (!cause && !saving->leaves_none) {
        figures->checkpoints++;
        figures->checkpoint_bytes += bytes;
        figures->saved_tick = saving->tick_in_flight;
        figures->saved_at = clock_micros(CLOCK_REALTIME);
    }
    pthread_mutex_unlock(&world->lock);
    saving->in_flight = false;
    revision_release(saving->revision_in_flight);
    saving->revision_in_flight = NULL;
    if (cause) {
        saving->has_base = saving->leaves_none = false;
        saving->dirty = true;
    }
    buffer_recycle(&saving->extra, 0);
    release_waiters(world, cause ? &failure : NULL);
    if (cause && saving->final)
        give_up(world, &failure);
}

static void report_verdict(void *context, const error *failure, uint64_t bytes_written)
{
    live_world *world = context;
    pthread_mutex_lock(&world->lock);
    world->has_verdict = true;
    world->verdict = failure ? *failure : (error){0};
    world->verdict_bytes = bytes_written;
    world_ring(world);
    pthread_mutex_unlock(&world->lock);
}

void checkpoint_settle(live_world *world)
{
    if (!world->saving.in_flight)
        return;
    pthread_mutex_lock(&world->lock);
    bool has_verdict = world->has_verdict;
    world->has_verdict = false;
    pthread_mutex_unlock(&world->lock);
    if (has_verdict)
        conclude(world, world->verdict.code ? &world->verdict : NULL, world->verdict_bytes);
}

static void begin(live_world *world)
{
    checkpointer *saving = &world->saving;
    bool keeps_none = world->record.persist == PERSIST_NONE, left_none = saving->leaves_none;
    for (waiter *each = saving->waiters; each; each = each->next)
        each->in_flight = true;
    saving->dirty = saving->wanted = false;
    saving->due_at = 0;
    saving->final = world->set->stopping;
    saving->leaves_none = keeps_none;
    if (keeps_none && left_none) {
        conclude(world, NULL, 0);
        return;
    }
    if (world->driver)
        world->record.driver_left_at = clock_micros(CLOCK_REALTIME);
    figures_publish(world);
    extra_write(world, &saving->extra);
    if (saving->extra.failed || !snapshot_take(saving->snapshot, world->sim, !saving->has_base)) {
        conclude(world, &(error){ERROR_MEMORY, "out of memory"}, 0);
        return;
    }
    world_record record = world->figures.record;
    record.extra = buffer_span(&saving->extra);
    if (record.persist != PERSIST_ALL)
        record.actors = record.agents = 0;
    saving->tick_in_flight = record.tick;
    saving->revision_in_flight = revision_retain(world->running);
    saving->in_flight = saving->has_base = true;
    stored_world_checkpoint(saving->stored, &record, pages_of_snapshot(saving->snapshot),
                            world->driver && !saving->waiters, report_verdict, world);
}

void checkpoint_consider(live_world *world, int64_t now)
{
    checkpointer *saving = &world->saving;
    while (saving->dirty && !world->broken) {
        bool failing = world->figures.storage_failure.code;
        int64_t interval = world->set->chosen->checkpoint_micros;
        if (!saving->due_at)
            saving->due_at = now + (failing && !world->driver && interval > RETRY_MICROS ? RETRY_MICROS : interval + 1);
        bool urgent = saving->wanted || world->set->stopping || (!world->sessions && !failing);
        if (saving->in_flight || (!urgent && now < saving->due_at))
            return;
        begin(world);
    }
    saving->wanted = false;
    saving->due_at = 0;
}
