#include "daemon/world/checkpointer.h"

#include "daemon/base/heap.h"
#include "daemon/fleet/checkpoints.h"
#include "daemon/store/audit.h"
#include "daemon/store/checkpoint.h"
#include "daemon/store/store.h"
#include "daemon/world/entries.h"
#include "daemon/world/journaling.h"
#include "daemon/world/keeping.h"
#include "daemon/world/mailbox.h"
#include "daemon/world/offline_time.h"
#include "daemon/world/stats.h"
#include "daemon/world/world_meta.h"

#include <poll.h>
#include <sys/eventfd.h>

/* A world that nobody ticks tries a failing disk this often. */
#define RETRY_MICROS MICROS_PER_SECOND

enum {
    SOON_MICROS = 100000,
    /* Copying ahead takes a share of the last tick's time after each tick, and goes on at once if no tick follows. */
    AHEAD_SHARES_OF_A_TICK = 2,
    LEAST_AHEAD_MICROS = 200,
    AHEAD_PAUSE_MICROS = 2000,
};

bool checkpoint_is_quiet(const live_world *world)
{
    return !world->checkpointer.in_flight && !world->checkpointer.waiters;
}

/* ---- Waiters ---- */

static void release(live_world *world, waiter *done, const error *failure)
{
    if (failure) {
        json_decref(done->reply);
        request_fail(done->request, failure);
    } else if (done->saved) {
        done->saved(world, done->request);
    } else {
        request_reply(done->request, done->reply);
    }
    buffer_free(&done->change);
}

static void add_waiter(live_world *world, waiter wanted)
{
    waiter *added = !wanted.change.failed && (wanted.saved || wanted.reply) ? malloc(sizeof *added) : NULL;
    if (!added) {
        release(world, &wanted, &(error){ERROR_MEMORY, "out of memory"});
        return;
    }
    *added = wanted;
    waiter **end = &world->checkpointer.waiters;
    while (*end)
        end = &(*end)->next;
    *end = added;
    if (!wanted.in_flight)
        world->checkpointer.dirty = world->checkpointer.wanted = true;
}

void checkpoint_then(live_world *world, struct request *request, saved_fn *saved)
{
    /* The last checkpoint is worth nothing once its file has gone, even if the world has not changed since. */
    world->checkpointer.dirty |= !store_is_in_place(world->set->store);
    if (world->checkpointer.dirty || world->checkpointer.in_flight)
        add_waiter(world, (waiter){.request = request, .saved = saved, .in_flight = !world->checkpointer.dirty});
    else
        saved(world, request);
}

void checkpoint_change(live_world *world, struct request *request, buffer *change, json_t *reply)
{
    add_waiter(world, (waiter){.request = request, .reply = reply, .change = *change});
    *change = (buffer){0};
}

void checkpoint_refuse_waiters(live_world *world, const error *why)
{
    while (world->checkpointer.waiters) {
        waiter *first = world->checkpointer.waiters;
        world->checkpointer.waiters = first->next;
        release(world, first, first->durable ? NULL : why);
        free(first);
    }
}

bool change_make(live_world *world, span change, error *err)
{
    int64_t offline_micros = world_offline_micros(world);
    return world_apply(world, (journal_entry){ENTRY_CHANGE, ENTRY_HEAD(offline_micros), change}, err);
}

static bool make_change(live_world *world, waiter *promised, error *err)
{
    const struct request *request = promised->request;
    bool made = change_make(world, buffer_span(&promised->change), err);
    world->checkpointer.dirty = world->checkpointer.wanted = true;
    buffer_free(&promised->change);
    promised->in_flight = false;
    promised->durable = made;
    if (!made)
        return false;
    json_object_del(request->arguments, "world");
    char *detail = json_dumps(request->arguments, JSON_COMPACT);
    store_log(world->set->store, request->client, world->name, request->operation, "%s", detail ? detail : "");
    free(detail);
    stats_publish(world);
    return true;
}

static void release_waiters(live_world *world, const error *failure)
{
    for (waiter **place = &world->checkpointer.waiters; *place;) {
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
    world->checkpointer.dirty = false;
}

static void conclude(live_world *world, const error *cause, uint64_t bytes)
{
    struct checkpointer *checkpointer = &world->checkpointer;
    world_stats *stats = &world->stats;
    bool is_on_disk = checkpointer->in_flight && checkpointer->is_on_disk;
    error failure = {0};
    if (cause)
        error_set(&failure, cause->code, "world \"%s\" could not be saved: %s", world->name, cause->text);
    if (cause && !stats->storage_failure.code)
        log_error("%s", failure.text);
    if (!cause && stats->storage_failure.code)
        log_warning("world \"%s\" is being saved again", world->name);
    pthread_mutex_lock(&world->lock);
    stats->storage_failure = failure;
    if (!cause && !checkpointer->leaves_none) {
        stats->checkpoints++;
        stats->checkpoint_bytes += bytes;
        stats->saved_tick = checkpointer->tick_in_flight;
        stats->saved_at = clock_micros(CLOCK_REALTIME);
    }
    pthread_mutex_unlock(&world->lock);
    checkpointer->in_flight = false;
    if (is_on_disk)
        world_journal_checkpointed(world, checkpointer->entry_in_flight);
    revision_release(checkpointer->revision_in_flight);
    checkpointer->revision_in_flight = NULL;
    if (cause) {
        checkpointer->has_base = checkpointer->leaves_none = false;
        checkpointer->needs_keyframe |= checkpointer->for_keeper.needs_keyframe;
        checkpointer->starts_anew |= checkpointer->for_keeper.head.starts_anew != 0;
        checkpointer->dirty = true;
    }
    /* The local store has the promise of a change that is now refused. */
    for (const waiter *each = checkpointer->waiters; each && cause && is_on_disk; each = each->next)
        checkpointer->wanted |= each->in_flight && each->change.size;
    buffer_recycle(&checkpointer->meta, 0);
    snapshot_shrink(checkpointer->snapshot);
    release_waiters(world, cause ? &failure : NULL);
    if (cause && checkpointer->final)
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

/* On the store's thread. In a fleet, the verdict is the database's. */
static void follow_store(void *context, const error *failure, uint64_t bytes_written)
{
    live_world *world = context;
    struct checkpointer *checkpointer = &world->checkpointer;
    checkpointer->is_on_disk = !failure;
    /* Before the verdict, which lets the journal's files go and the next checkpoint come. */
    if (!failure)
        past_add_checkpoint(world->set->past, world->name, &checkpointer->for_keeper);
    if (failure || !world->claim)
        report_verdict(world, failure, bytes_written);
    else
        claim_send_checkpoint(world->claim, checkpointer->entry_in_flight, report_verdict, world);
    /* Checkpoints and keyframes leave much free memory behind, and no tick waits for this thread. */
    heap_trim_if_due();
}

void checkpoint_settle(live_world *world)
{
    if (!world->checkpointer.in_flight)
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
    struct checkpointer *checkpointer = &world->checkpointer;
    bool keeps_none = world->header.persist == PERSIST_NONE, left_none = checkpointer->leaves_none;
    for (waiter *each = checkpointer->waiters; each; each = each->next)
        each->in_flight = true;
    world_journal_catalog(world);
    checkpointer->dirty = checkpointer->wanted = checkpointer->copies_ahead = false;
    checkpointer->due_at = 0;
    checkpointer->final = world->set->stopping;
    checkpointer->leaves_none = keeps_none;
    if (keeps_none && left_none) {
        conclude(world, NULL, 0);
        return;
    }
    if (world->driver)
        world->header.driver_left_at = worlds_real_time(world->set);
    checkpointer->has_base &= checkpointer->stores_actors == world_stores_actors(world) && keeps_none == left_none;
    checkpointer->stores_actors = world_stores_actors(world);
    stats_publish(world);
    meta_write(world, &checkpointer->meta);
    if (checkpointer->meta.failed || !world_describe_checkpoint(world, &world->stats.header) ||
        !snapshot_take(checkpointer->snapshot, world->sim, !checkpointer->has_base)) {
        conclude(world, &(error){ERROR_MEMORY, "out of memory"}, 0);
        return;
    }
    world_header header = world->stats.header;
    header.meta = buffer_span(&checkpointer->meta);
    header.has_driver = world->driver_state.terms.identity;
    if (!checkpointer->stores_actors)
        header.actors = header.agents = 0;
    checkpointer->entry_in_flight = world->journal ? journal_end(world->journal).sequence : 0;
    checkpointer->tick_in_flight = header.tick;
    checkpointer->revision_in_flight = revision_retain(world->running);
    checkpointer->in_flight = checkpointer->has_base = true;
    stored_world_checkpoint(checkpointer->stored, &header, pages_of_snapshot(checkpointer->snapshot),
                            world->driver && !checkpointer->waiters, follow_store, world);
}

void checkpoint_and_wait(live_world *world)
{
    begin(world);

    while (world->checkpointer.in_flight) {
        world->has_mail = false;
        checkpoint_settle(world);
        if (world->checkpointer.in_flight && poll(&(struct pollfd){.fd = world->bell, .events = POLLIN}, 1, -1) > 0)
            eventfd_read(world->bell, &(eventfd_t){0});
    }
    /* The bell may have been for mail too. */
    world->has_mail = false;
    world_wake(world);
}

/* Spreads the copy of a large world over several ticks, or does it in the game's part of the frame. Returns whether
 * there is more to do. */
static bool copy_ahead(live_world *world, int64_t now)
{
    struct checkpointer *checkpointer = &world->checkpointer;
    uint64_t tick = world->stats.info.tick;
    bool follows_tick = !checkpointer->copies_ahead || tick != checkpointer->ahead_at_tick;
    if (!follows_tick && now < checkpointer->due_at)
        return true;
    int64_t share = world->tick.busy_nanos / 1000 / AHEAD_SHARES_OF_A_TICK;
    int64_t end = now + (share > LEAST_AHEAD_MICROS ? share : LEAST_AHEAD_MICROS);
    bool has_more = false, has_copied = false;
    while (now < end && (has_more = snapshot_copy_ahead(checkpointer->snapshot, world->sim))) {
        now = clock_micros(CLOCK_MONOTONIC);
        has_copied = true;
    }
    checkpointer->copies_ahead = true;
    checkpointer->ahead_at_tick = tick;
    checkpointer->due_at = now + (follows_tick ? AHEAD_PAUSE_MICROS : 0);
    return has_more || has_copied;
}

void checkpoint_consider(live_world *world, bool soon, int64_t now)
{
    struct checkpointer *checkpointer = &world->checkpointer;
    while (checkpointer->dirty && !world->broken) {
        bool failing = world->stats.storage_failure.code;
        int64_t interval = world->set->settings->checkpoint_micros;
        if (!checkpointer->due_at)
            checkpointer->due_at =
                now + (failing && !world->driver && interval > RETRY_MICROS ? RETRY_MICROS : interval + 1);
        if (soon && !failing && checkpointer->due_at > now + SOON_MICROS)
            checkpointer->due_at = now + SOON_MICROS;
        bool urgent = checkpointer->waiters || world->set->stopping || (!world->sessions && !failing);
        bool is_due = checkpointer->wanted || checkpointer->copies_ahead || now >= checkpointer->due_at;
        if (checkpointer->in_flight || (!urgent && !is_due))
            return;
        if (!urgent && world->driver && world->header.persist != PERSIST_NONE && copy_ahead(world, now))
            return;
        begin(world);
    }
    checkpointer->wanted = false;
    checkpointer->due_at = 0;
}
