#include "daemon/server/world_router.h"

#include "core/base/quota.h"
#include "daemon/base/token.h"
#include "daemon/journal/files.h"
#include "daemon/lookback/jobs.h"
#include "daemon/lookback/operations.h"
#include "daemon/ops/world_json.h"
#include "daemon/server/world_thread.h"
#include "daemon/session/session.h"
#include "daemon/session/session_socket.h"
#include "daemon/store/stored_world.h"
#include "daemon/world/mailbox.h"
#include "daemon/world/offline_time.h"
#include "daemon/world/world_set.h"

#include <stdlib.h>
#include <string.h>

/* The operations that name no world. */
static const char LIST_OPERATION[] = "world.list", RECORDING_OPERATION[] = "recording.open";

operation_access worlds_operation(const char *name)
{
    const world_operation *row = world_operation_find(name);
    if (row)
        return row->traits & CHANGES ? OPERATION_WRITES : OPERATION_READS;
    if (strcmp(name, RECORDING_OPERATION) == 0)
        return OPERATION_WRITES;
    return strcmp(name, LIST_OPERATION) == 0 ? OPERATION_READS : OPERATION_UNKNOWN;
}

static bool route(world_set *set, struct request *request, error *err)
{
    const world_operation *row = world_operation_find(request->operation);
    const char *name = NULL;
    if (!row)
        return FAIL(err, ERROR_NOT_FOUND, "there is no operation \"%s\"", request->operation);
    if (!request_name(request, "world", NEEDED, &name, err) ||
        (row->traits & CHANGES && !request_may_change(request, err)))
        return false;
    pthread_mutex_lock(&set->lock);
    live_world *world = worlds_find(set, name);
    bool orphaned = !world && row->traits & IN_SESSION;
    bool posted = !orphaned && (world || worlds_add(set, name, world_run, &world, err)) &&
                  mailbox_post(world, request, row->traits & BEGINS_SESSION, err);
    pthread_mutex_unlock(&set->lock);
    if (orphaned)
        session_explain_absence(set, request, err);
    return posted;
}

void worlds_handle(world_set *worlds, struct request *request)
{
    error err;
    if (strcmp(request->operation, LIST_OPERATION) == 0)
        worlds_run_aside(worlds, worlds_list, request);
    else if (strcmp(request->operation, RECORDING_OPERATION) == 0)
        worlds_run_aside(worlds, recording_open, request);
    else if (!route(worlds, request, &err))
        request_fail(request, &err);
}

void worlds_connection_closed(world_set *worlds, uint64_t connection)
{
    pthread_mutex_lock(&worlds->lock);
    ARRAY_EACH (each, worlds->worlds) {
        live_world *world = *each;
        pthread_mutex_lock(&world->lock);
        ARRAY_EACH (known, world->connections) {
            if (known->id == connection) {
                known->closed = true;
                world_ring(world);
            }
        }
        pthread_mutex_unlock(&world->lock);
    }
    pthread_mutex_unlock(&worlds->lock);
}

/* ---- Starting and stopping ---- */

typedef struct recovery {
    world_set *set;
    journal_files orphans; /* Files that belong to none of the worlds so far. */
} recovery;

static void start_recovery(void *context, const char *name, const world_header *header)
{
    (void)header;
    recovery *all = context;
    /* A fleet's worlds must all be claimed again, or set aside. */
    bool needs_a_load = all->set->fleet;
    uint32_t kept = 0;
    ARRAY_EACH (file, all->orphans) {
        if (file->world == journal_hash_of(name))
            needs_a_load |= file->kind != FILE_ASIDE;
        else
            all->orphans.items[kept++] = *file;
    }
    all->orphans.count = kept;
    live_world *world;
    /* One that cannot be started now is recovered when it is first needed. */
    pthread_mutex_lock(&all->set->lock);
    all->set->recovering += needs_a_load && worlds_add(all->set, name, world_recover_and_run, &world, NULL);
    pthread_mutex_unlock(&all->set->lock);
}

/* Before any request, so that the database shows every world as it was at the crash, and no push prunes a revision that
 * a journal needs. */
static bool recover_worlds(world_set *set, error *err)
{
    recovery all = {.set = set};
    bool listed = journal_list_files(set->settings->state, NULL, &all.orphans, err) &&
                  ((!all.orphans.count && !set->fleet) || store_each_world(set->store, start_recovery, &all, err));
    for (uint32_t i = 0; listed && i < all.orphans.count; i++)
        journal_remove_file(set->settings->state, all.orphans.items[i]);
    ARRAY_FREE(all.orphans);
    pthread_mutex_lock(&set->lock);
    while (set->recovering)
        pthread_cond_wait(&set->count_fell, &set->lock);
    pthread_mutex_unlock(&set->lock);
    return listed;
}

static void notice_revision(void *set)
{
    worlds_notice_revision(set);
}

static void reclaim_world(void *context, const char *name)
{
    world_set *set = context;
    live_world *world;
    pthread_mutex_lock(&set->lock);
    if (!worlds_find(set, name) && strlen(name) <= LIMIT_NAME_BYTES)
        set->recovering += worlds_add(set, name, world_recover_and_run, &world, NULL);
    pthread_mutex_unlock(&set->lock);
}

void worlds_listen_to_fleet(world_set *worlds, const char *endpoint)
{
    if (worlds->fleet)
        fleet_listen(worlds->fleet, (fleet_listener){worlds, notice_revision, reclaim_world}, endpoint);
}

world_set *worlds_start(const struct settings *settings, struct store *store, struct fleet *fleet,
                        const world_inspector *inspector, error *err)
{
    world_set *set = calloc(1, sizeof *set);
    if (!set) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    set->cores = usable_cores();
    set->settings = settings;
    set->store = store;
    set->fleet = fleet;
    set->inspector = inspector;
    set->instance = random_token();
    pthread_mutex_init(&set->lock, NULL);
    pthread_cond_init(&set->count_fell, NULL);
    set->pool = pool_start(settings->workers, err);
    set->past = set->pool ? past_open(settings, store, err) : NULL;
    set->lookback = set->past ? lookback_create(err) : NULL;
    bool recovered = set->lookback && worlds_set_real_time(set, err) && recover_worlds(set, err);
    set->session_socket = recovered ? session_socket_open(settings, err) : NULL;
    if (set->session_socket)
        return set;
    worlds_stop(set, NULL);
    return NULL;
}

static void wait_for_threads(world_set *worlds)
{
    pthread_mutex_lock(&worlds->lock);
    while (worlds->threads)
        pthread_cond_wait(&worlds->count_fell, &worlds->lock);
    pthread_mutex_unlock(&worlds->lock);
}

bool worlds_stop(world_set *worlds, error *err)
{
    if (!worlds)
        return true;
    if (worlds->fleet)
        fleet_stop_listening(worlds->fleet);
    worlds->stopping = true;
    pthread_mutex_lock(&worlds->lock);
    ARRAY_EACH (each, worlds->worlds)
        world_wake(*each);
    pthread_mutex_unlock(&worlds->lock);
    /* The worlds give the lookback its jobs, and a job may start a thread for its reply. */
    wait_for_threads(worlds);
    lookback_destroy(worlds->lookback);
    wait_for_threads(worlds);
    past_close(worlds->past);
    bool saved = !worlds->unsaved.code || FAIL(err, worlds->unsaved.code, "%s", worlds->unsaved.text);
    session_socket_close(worlds->session_socket);
    pool_stop(worlds->pool);
    ARRAY_FREE(worlds->worlds);
    pthread_cond_destroy(&worlds->count_fell);
    pthread_mutex_destroy(&worlds->lock);
    free(worlds);
    return saved;
}
