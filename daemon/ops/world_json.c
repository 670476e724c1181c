#include "daemon/ops/world_json.h"

#include "daemon/fleet/journal_blocks.h"
#include "daemon/fleet/lookups.h"
#include "daemon/session/session.h"
#include "daemon/store/stored_world.h"
#include "daemon/world/keeping.h"

#include <stdlib.h>
#include <string.h>

/* A world's load is its share of this much recent time. */
#define LOAD_MICROS (2 * MICROS_PER_SECOND)
#define NANOS_PER_SECOND 1e9

static double seconds_of(int64_t micros)
{
    return (double)micros / MICROS_PER_SECOND;
}

json_t *json_of_sessions(const live_world *world)
{
    json_t *list = json_array();
    int64_t now = clock_micros(CLOCK_MONOTONIC);
    for (const struct session *each = world->sessions; each; each = each->next)
        list_add(&list,
                 json_pack("{ss ss ss sf}", "client", each->client, "role", session_role_names[each->role], "transport",
                           each->linked ? "shm" : "socket", "seconds", seconds_of(now - each->since)));
    return list;
}

json_t *json_of_world(const char *name, const world_header *header, const live_world *world)
{
    const struct session *driver = world ? world->sessions : NULL;
    while (driver && driver->role != SESSION_DRIVER)
        driver = driver->next;
    /* A damaged record may hold anything. */
    const char *persist = header->persist <= PERSIST_NONE ? persist_mode_names[header->persist] : "?";
    const char *offline = header->offline <= OFFLINE_ELAPSE ? offline_mode_names[header->offline] : "?";
    return json_pack("{ss sb sI sf sI sb ss ss sI sI ss?}", "name", name, "loaded", world != NULL, "tick",
                     (json_int_t)header->tick, "time", seconds_of(header->now), "revision",
                     (json_int_t)(header->pin ? header->pin : header->revision), "pinned", header->pin != 0, "persist",
                     persist, "offline", offline, "actors", (json_int_t)header->actors, "agents",
                     (json_int_t)header->agents, "driver", driver ? driver->client : NULL);
}

static int compare_busy_times(const void *first, const void *second)
{
    const tick_timing *a = first, *b = second;
    return (a->busy_nanos > b->busy_nanos) - (a->busy_nanos < b->busy_nanos);
}

static double load_of(const tick_timing *recent, size_t count)
{
    int64_t now = clock_micros(CLOCK_MONOTONIC), earliest = now, busy_nanos = 0;
    size_t counted = 0;
    for (const tick_timing *each = recent; each < recent + count; each++) {
        if (each->ended_at < now - LOAD_MICROS)
            continue;
        int64_t began = each->ended_at - each->busy_nanos / 1000 - 1;
        earliest = began < earliest ? began : earliest;
        busy_nanos += each->busy_nanos;
        counted++;
    }
    /* Fast ticks have pushed the older ones out. */
    double load =
        (double)busy_nanos / NANOS_PER_SECOND / seconds_of(counted == RECENT_TICKS ? now - earliest : LOAD_MICROS);
    return load < 1 ? load : 1;
}

static json_t *percentile(const tick_timing *sorted, size_t count, size_t percent)
{
    size_t rank = (count * percent + 99) / 100;
    return count ? json_real((double)sorted[rank - 1].busy_nanos / NANOS_PER_SECOND) : json_null();
}

/* What the simulation's phases leave of the busy time is the daemon's own: the journal, and writing the reply. */
static json_t *phases_of(const world_stats *stats)
{
    static const char *const names[PHASE_COUNT] = {"inputs", "stimuli", "trees", "queries",
                                                   "paths",  "motion",  "output"};
    json_t *phases = json_object();
    int64_t rest = stats->busy_nanos;
    for (tick_phase phase = 0; phase < PHASE_COUNT; phase++) {
        phases =
            json_joined(phases, json_pack("{sf}", names[phase], (double)stats->phase_nanos[phase] / NANOS_PER_SECOND));
        rest -= stats->phase_nanos[phase];
    }
    return json_joined(phases, json_pack("{sf}", "other", rest > 0 ? (double)rest / NANOS_PER_SECOND : 0));
}

/* It sorts the recent ticks. */
static json_t *statistics_of(world_stats *stats)
{
    size_t count = stats->ticks < RECENT_TICKS ? stats->ticks : RECENT_TICKS;
    qsort(stats->recent, count, sizeof *stats->recent, compare_busy_times);
    bool saved = stats->saved_at && stats->header.persist != PERSIST_NONE;
    json_t *work =
        json_pack("{sI sI sI sI sI sI sf}", "visited", (json_int_t)stats->info.visited, "waiting_paths",
                  (json_int_t)stats->info.waiting_paths, "ticks", (json_int_t)stats->ticks, "events",
                  (json_int_t)stats->events, "questions", (json_int_t)stats->questions, "refused_inputs",
                  (json_int_t)stats->refused_inputs, "busy_seconds", (double)stats->busy_nanos / NANOS_PER_SECOND);
    json_t *timing = json_pack("{so so so sf so}", "tick_p50", percentile(stats->recent, count, 50), "tick_p99",
                               percentile(stats->recent, count, 99), "tick_max", percentile(stats->recent, count, 100),
                               "load", load_of(stats->recent, count), "phase_seconds", phases_of(stats));
    json_t *saving = json_pack(
        "{so so sI sI ss?}", "saved_tick", saved ? json_integer((json_int_t)stats->saved_tick) : json_null(),
        "checkpoint_age", saved ? json_real(seconds_of(clock_micros(CLOCK_REALTIME) - stats->saved_at)) : json_null(),
        "checkpoints", (json_int_t)stats->checkpoints, "checkpoint_bytes", (json_int_t)stats->checkpoint_bytes,
        "storage_error", stats->storage_failure.code ? stats->storage_failure.text : NULL);
    return json_joined(json_joined(work, timing), saving);
}

/* The world's lock is held. */
static json_t *json_of_journal(const live_world *world)
{
    journal_status status = {0};
    if (world->journal)
        journal_get_status(world->journal, &status);
    return json_pack("{so sb sI sI sI}", "journal_lag",
                     world->journal ? json_of_seconds(status.lag_micros) : json_null(), "journal_has_gap",
                     status.has_gap, "journal_gaps", (json_int_t)status.gaps, "journal_entry_bytes",
                     (json_int_t)status.entry_bytes, "journal_written_bytes", (json_int_t)status.written_bytes);
}

/* The world's lock is held. */
static json_t *json_of_claim(const live_world *world)
{
    if (!world->claim || !world->journal)
        return json_object();
    claim_status status = claim_get_status(world->claim);
    return json_pack("{so sI}", "fleet_lag", json_of_seconds(status.lag_micros), "fleet_bytes",
                     (json_int_t)status.sent_bytes);
}

json_t *worlds_statistics(world_set *worlds)
{
    json_t *list = json_array();
    bool vectorised = false;
    pthread_mutex_lock(&worlds->lock);
    int64_t busy_nanos = worlds->past_busy_nanos + 1000 * pool_busy_micros(worlds->pool);
    ARRAY_EACH (each, worlds->worlds) {
        live_world *world = *each;
        pthread_mutex_lock(&world->lock);
        world_stats stats = world->stats;
        json_t *row = stats.loaded ? json_joined(json_of_world(world->name, &stats.header, world),
                                                 json_joined(json_pack("{so}", "sessions", json_of_sessions(world)),
                                                             json_of_journal(world)))
                                   : NULL;
        if (stats.loaded)
            row = json_joined(row, json_of_claim(world));
        pthread_mutex_unlock(&world->lock);
        busy_nanos += stats.busy_nanos;
        vectorised |= stats.info.vectorised;
        if (stats.loaded)
            list_add(&list, json_joined(json_joined(row, statistics_of(&stats)),
                                        json_pack("{so}", "history", json_of_past(worlds, world->name, &stats))));
    }
    pthread_mutex_unlock(&worlds->lock);
    past_usage past = past_usage_of(worlds->past);
    return json_pack("{sI sI sI sI sf sI sb so}", "history_bytes", (json_int_t)past.bytes, "history_budget",
                     (json_int_t)past.budget, "history_cuts", (json_int_t)past.cuts, "workers",
                     (json_int_t)worlds->settings->workers, "worker_busy_seconds",
                     (double)busy_nanos / NANOS_PER_SECOND, "sessions", (json_int_t)worlds->sessions, "vectorised",
                     vectorised, "worlds", list);
}

/* ---- world.list ---- */

static const char *name_at(const json_t *list, size_t index)
{
    return json_string_value(json_object_get(json_array_get(list, index), "name"));
}

static void list_stored_world(void *context, const char *name, const world_header *header)
{
    json_t **list = context;
    list_add(list, json_of_world(name, header, NULL));
}

/* Puts the row in its place by name, instead of any other of that name. It searches from `*at` on. */
static bool place_row(json_t *list, size_t *at, const char *name, json_t *row)
{
    while (*at < json_array_size(list) && strcmp(name_at(list, *at), name) < 0)
        ++*at;
    bool replaces = *at < json_array_size(list) && strcmp(name_at(list, *at), name) == 0;
    return (replaces ? json_array_set_new(list, *at, row) : json_array_insert_new(list, *at, row)) == 0;
}

typedef struct remote_listing {
    json_t *list;
    size_t at;
    bool is_whole;
} remote_listing;

static void list_remote_world(void *context, const remote_world *world)
{
    remote_listing *listing = context;
    if (!world->header)
        return;
    json_t *row = json_joined(json_of_world(world->name, world->header, NULL), json_pack("{ss?}", "host", world->host));
    listing->is_whole &= place_row(listing->list, &listing->at, world->name, row);
}

/* A loaded world takes the place of its stored self. Both lists are in order of name. */
static bool list_loaded_worlds(world_set *set, json_t *list)
{
    bool listed = true;
    size_t at = 0;
    pthread_mutex_lock(&set->lock);
    ARRAY_EACH (each, set->worlds) {
        live_world *world = *each;
        pthread_mutex_lock(&world->lock);
        if (world->stats.loaded)
            listed &= place_row(list, &at, world->name, json_of_world(world->name, &world->stats.header, world));
        pthread_mutex_unlock(&world->lock);
    }
    pthread_mutex_unlock(&set->lock);
    return listed;
}

void worlds_list(world_set *set, struct request *request)
{
    json_t *list = json_array();
    error err;
    bool is_read = store_each_world(set->store, list_stored_world, &list, &err);
    remote_listing remote = {.list = list, .is_whole = list};
    /* While the database is away, the view must still find this host's worlds. */
    bool lacks_others = is_read && set->fleet && !fleet_each_remote_world(set->fleet, list_remote_world, &remote, &err);
    if (is_read)
        request_reply(request,
                      remote.is_whole && list_loaded_worlds(set, list)
                          ? json_pack("{sO ss*}", "worlds", list, "fleet_error", lacks_others ? err.text : NULL)
                          : NULL);
    else
        request_fail(request, &err);
    json_decref(list);
}
