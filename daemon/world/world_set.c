/* The set of loaded worlds, and the way from a request to its world. */
#include "daemon/world/live_world.h"

#include "core/base/cores.h"

#include <errno.h>
#include <sys/eventfd.h>
#include <unistd.h>

/* The one operation that belongs to no single world. */
static const char LIST_OPERATION[] = "world.list";

const world_operation *world_operation_find(const world_set *set, const char *name)
{
    const world_operation *tables[] = {session_operations, world_operations, cooldown_operations,
                                       set->inspector->operations};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const world_operation *row = tables[i]; row->name; row++)
            if (strcmp(row->name, name) == 0)
                return row;
    return NULL;
}

operation_access worlds_operation(const world_set *worlds, const char *name)
{
    const world_operation *row = world_operation_find(worlds, name);
    if (row)
        return row->traits & CHANGES ? OPERATION_WRITES : OPERATION_READS;
    return strcmp(name, LIST_OPERATION) == 0 ? OPERATION_READS : OPERATION_UNKNOWN;
}

/* ---- Threads. They are detached and counted. ---- */

/* The set's lock is held. */
static bool start_thread(world_set *set, void *(*run)(void *), void *argument, error *err)
{
    pthread_t thread;
    int failure = pthread_create(&thread, NULL, run, argument);
    if (failure)
        return FAIL(err, ERROR_SYSTEM, "cannot start a thread: %s", strerror(failure));
    pthread_detach(thread);
    set->threads++;
    return true;
}

/* The last thing that a thread does. */
static void end_thread(world_set *set)
{
    pthread_mutex_lock(&set->lock);
    set->threads--;
    pthread_cond_signal(&set->thread_ended);
    pthread_mutex_unlock(&set->lock);
}

typedef struct aside {
    world_set *set;
    aside_fn *run;
    struct request *request;
} aside;

static void *run_aside(void *argument)
{
    aside work = *(aside *)argument;
    free(argument);
    work.run(work.set, work.request);
    end_thread(work.set);
    return NULL;
}

void worlds_run_aside(world_set *set, aside_fn *run, struct request *request)
{
    aside *work = malloc(sizeof *work);
    error err;
    if (work)
        *work = (aside){set, run, request};
    pthread_mutex_lock(&set->lock);
    bool started = work ? start_thread(set, run_aside, work, &err) : FAIL_MEMORY(&err);
    pthread_mutex_unlock(&set->lock);
    if (!started) {
        free(work);
        request_fail(request, &err);
    }
}

/* ---- The set. Its lock is held. ---- */

/* Where the world of that name is, or belongs. */
static uint32_t position_of(const world_set *set, const char *name)
{
    uint32_t low = 0, high = set->worlds.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (strcmp(set->worlds.items[middle]->name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

live_world *worlds_find(const world_set *set, const char *name)
{
    uint32_t at = position_of(set, name);
    return at < set->worlds.count && strcmp(set->worlds.items[at]->name, name) == 0 ? set->worlds.items[at] : NULL;
}

static void free_world(live_world *world)
{
    if (world->bell >= 0)
        close(world->bell);
    ARRAY_FREE(world->connections);
    pthread_mutex_destroy(&world->lock);
    free(world);
}

static bool add_world(world_set *set, const char *name, live_world **added, error *err)
{
    if (set->worlds.count >= set->settings->most_worlds)
        return FAIL(err, ERROR_LIMIT, "the daemon is at its limit of %u loaded worlds", set->settings->most_worlds);
    live_world *world = ARRAY_RESERVE(set->worlds, set->worlds.count + 1) ? calloc(1, sizeof *world) : NULL;
    if (!world)
        return FAIL_MEMORY(err);
    world->set = set;
    memcpy(world->name, name, strlen(name) + 1);
    pthread_mutex_init(&world->lock, NULL);
    world->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (world->bell < 0)
        error_set(err, ERROR_SYSTEM, "cannot load another world: %s", strerror(errno));
    if (world->bell < 0 || !start_thread(set, world_run, world, err)) {
        free_world(world);
        return false;
    }
    uint32_t at = position_of(set, name);
    memmove(set->worlds.items + at + 1, set->worlds.items + at, (set->worlds.count++ - at) * sizeof(live_world *));
    *added = set->worlds.items[at] = world;
    return true;
}

bool worlds_let_go(live_world *world)
{
    world_set *set = world->set;
    pthread_mutex_lock(&set->lock);
    pthread_mutex_lock(&world->lock);
    bool goes = !world->mail;
    pthread_mutex_unlock(&world->lock);
    if (goes) {
        uint32_t at = position_of(set, world->name);
        memmove(set->worlds.items + at, set->worlds.items + at + 1, (--set->worlds.count - at) * sizeof(live_world *));
        set->past_busy_nanos += world->stats.busy_nanos;
    }
    pthread_mutex_unlock(&set->lock);
    if (goes) {
        world_unload(world);
        free_world(world);
        end_thread(set);
    }
    return goes;
}

/* ---- Mail ---- */

void world_ring(live_world *world)
{
    if (!atomic_exchange(&world->has_mail, true))
        eventfd_write(world->bell, 1);
}

static bool remember_connection(live_world *world, uint64_t id)
{
    ARRAY_EACH (known, world->connections)
        if (known->id == id)
            return true;
    return ARRAY_PUSH(world->connections, (known_connection){.id = id});
}

static bool post(live_world *world, const world_operation *row, struct request *request, error *err)
{
    pthread_mutex_lock(&world->lock);
    bool posted = row->run != session_attach || remember_connection(world, request->connection);
    if (posted) {
        request->next = world->mail;
        world->mail = request;
    }
    world_ring(world);
    pthread_mutex_unlock(&world->lock);
    return posted || FAIL_MEMORY(err);
}

static bool route(world_set *set, struct request *request, error *err)
{
    const world_operation *row = world_operation_find(set, request->operation);
    const char *name = NULL;
    if (!row)
        return FAIL(err, ERROR_NOT_FOUND, "there is no operation \"%s\"", request->operation);
    if (!request_name(request, "world", NEEDED, &name, err) ||
        (row->traits & CHANGES && !request_may_change(request, err)))
        return false;
    pthread_mutex_lock(&set->lock);
    live_world *world = worlds_find(set, name);
    bool orphaned = !world && row->traits & IN_SESSION;
    bool posted = !orphaned && (world || add_world(set, name, &world, err)) && post(world, row, request, err);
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

void worlds_notice_revision(world_set *worlds)
{
    worlds->revision_notices++;
}

/* ---- Starting and stopping ---- */

world_set *worlds_start(const struct settings *settings, struct store *store, const world_inspector *inspector,
                        error *err)
{
    world_set *set = calloc(1, sizeof *set);
    if (!set) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    set->cores = usable_cores();
    set->settings = settings;
    set->store = store;
    set->inspector = inspector;
    set->instance = random_token();
    pthread_mutex_init(&set->lock, NULL);
    pthread_cond_init(&set->thread_ended, NULL);
    set->pool = pool_start(settings->workers, err);
    set->session_socket = set->pool ? session_socket_open(settings, err) : NULL;
    if (set->session_socket)
        return set;
    worlds_stop(set, NULL);
    return NULL;
}

bool worlds_stop(world_set *worlds, error *err)
{
    if (!worlds)
        return true;
    worlds->stopping = true;
    pthread_mutex_lock(&worlds->lock);
    ARRAY_EACH (each, worlds->worlds) {
        pthread_mutex_lock(&(*each)->lock);
        world_ring(*each);
        pthread_mutex_unlock(&(*each)->lock);
    }
    while (worlds->threads)
        pthread_cond_wait(&worlds->thread_ended, &worlds->lock);
    pthread_mutex_unlock(&worlds->lock);
    bool saved = !worlds->unsaved.code || FAIL(err, worlds->unsaved.code, "%s", worlds->unsaved.text);
    session_socket_close(worlds->session_socket);
    pool_stop(worlds->pool);
    ARRAY_FREE(worlds->worlds);
    pthread_cond_destroy(&worlds->thread_ended);
    pthread_mutex_destroy(&worlds->lock);
    free(worlds);
    return saved;
}
