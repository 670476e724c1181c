#include "daemon/server/router.h"

#include "core/base/clock.h"
#include "core/base/version.h"
#include "daemon/ops/operations.h"
#include "daemon/server/request_thread.h"
#include "daemon/server/upload.h"
#include "daemon/server/world_router.h"
#include "daemon/server/world_thread.h"

/* Each table has a thread, so that no kind of request waits for another. */
static const operation *const tables[] = {status_operations, lookup_operations, change_operations, backup_operations,
                                          fleet_operations};

struct router {
    daemon_context daemon;
    request_thread threads[COUNT_OF(tables)];
    upload_table uploads;
};

struct router *router_start(const struct settings *settings, struct store *store, world_set *worlds,
                            const char *tcp_address, error *err)
{
    struct router *router = malloc(sizeof *router);
    if (!router) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *router = (struct router){.daemon = {.settings = settings,
                                         .store = store,
                                         .worlds = worlds,
                                         .ask_world = worlds_handle,
                                         .tcp_address = tcp_address,
                                         .started = clock_micros(CLOCK_MONOTONIC),
                                         .backup_lock = PTHREAD_MUTEX_INITIALIZER}};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (!request_thread_start(&router->threads[i], tables[i], &router->daemon, err)) {
            router_stop(router);
            return NULL;
        }
    }
    return router;
}

void router_stop(struct router *router)
{
    if (!router)
        return;
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        request_thread_stop(&router->threads[i]);
    while (router->daemon.backups.count)
        backup_abandon(&router->daemon, router->daemon.backups.items[0].connection);
    ARRAY_FREE(router->daemon.backups);
    upload_table_free(&router->uploads);
    free(router);
}

static bool permit(struct request *request, bool only_reads)
{
    error err;
    if (only_reads || request_may_change(request, &err))
        return true;
    request_fail(request, &err);
    return false;
}

static void hand_to_thread(struct router *router, size_t table, struct request *request)
{
    error err;
    if (tables[table] != backup_operations || backup_expect(&router->daemon, request->connection, &err))
        request_thread_add(&router->threads[table], request);
    else
        request_fail(request, &err);
}

void router_route(void *context, struct request *request)
{
    struct router *router = context;
    router->daemon.requests++;
    error err;
    const world_operation *row = world_operation_find(request->operation);
    if (row && row->traits & TAKES_UPLOAD && !upload_claim(&router->uploads, request, &err)) {
        request_fail(request, &err);
        return;
    }
    operation_access access = worlds_operation(request->operation);
    if (access != OPERATION_UNKNOWN) {
        if (permit(request, access == OPERATION_READS))
            worlds_handle(router->daemon.worlds, request);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const operation *found = operation_find(tables[i], request->operation);
        if (found && permit(request, found->read_only))
            hand_to_thread(router, i, request);
        if (found)
            return;
    }
    if (strcmp(request->operation, "upload") == 0)
        upload_add_piece(&router->uploads, request);
    else if (strcmp(request->operation, "hello") == 0)
        request_reply(request,
                      json_pack("{ss sb sI}", "release", COPSE_RELEASE, "read_only", request->read_only,
                                "most_request_bytes", (json_int_t)router->daemon.settings->most_request_bytes));
    else
        request_refuse(request, ERROR_NOT_FOUND, "copsed %s has no operation \"%s\"", COPSE_RELEASE,
                       request->operation);
}

void router_connection_closed(void *context, uint64_t connection)
{
    struct router *router = context;
    worlds_connection_closed(router->daemon.worlds, connection);
    backup_abandon(&router->daemon, connection);
    upload_abandon(&router->uploads, connection);
}
