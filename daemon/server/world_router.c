#include "daemon/server/world_router.h"

#include "core/base/cores.h"
#include "daemon/base/token.h"
#include "daemon/ops/world_json.h"
#include "daemon/server/world_thread.h"
#include "daemon/session/attach.h"
#include "daemon/session/session.h"
#include "daemon/session/session_socket.h"
#include "daemon/world/mailbox.h"

#include <stdlib.h>
#include <string.h>

/* The one operation that belongs to no single world. */
static const char LIST_OPERATION[] = "world.list";

operation_access worlds_operation(const char *name)
{
    const world_operation *row = world_operation_find(name);
    if (row)
        return row->traits & CHANGES ? OPERATION_WRITES : OPERATION_READS;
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
                  mailbox_post(world, request, row->run == session_attach, err);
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
