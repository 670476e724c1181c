#include "daemon/server/router.h"

#include "core/base/clock.h"
#include "core/base/version.h"

static const operation *const tables[GROUP_COUNT] = {status_operations, lookup_operations, change_operations,
                                                     backup_operations};

admin *admin_start(const struct settings *settings, struct store *store, world_set *worlds, const char *tcp_address,
                   error *err)
{
    admin *desk = malloc(sizeof *desk);
    if (!desk) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *desk = (admin){.settings = settings,
                    .store = store,
                    .worlds = worlds,
                    .tcp_address = tcp_address,
                    .started = clock_micros(CLOCK_MONOTONIC),
                    .backup_lock = PTHREAD_MUTEX_INITIALIZER};
    for (int i = 0; i < GROUP_COUNT; i++) {
        if (!request_thread_start(&desk->threads[i], tables[i], desk, err)) {
            admin_stop(desk);
            return NULL;
        }
    }
    return desk;
}

void admin_stop(admin *desk)
{
    if (!desk)
        return;
    for (int i = 0; i < GROUP_COUNT; i++)
        request_thread_stop(&desk->threads[i]);
    backup_abandon(desk, desk->backup_connection);
    free(desk);
}

static bool permit(struct request *request, bool only_reads)
{
    error err;
    if (only_reads || request_may_change(request, &err))
        return true;
    request_fail(request, &err);
    return false;
}

void admin_route(void *context, struct request *request)
{
    admin *desk = context;
    desk->requests++;
    operation_access access = worlds_operation(desk->worlds, request->operation);
    if (access != OPERATION_UNKNOWN) {
        if (permit(request, access == OPERATION_READS))
            worlds_handle(desk->worlds, request);
        return;
    }
    for (int i = 0; i < GROUP_COUNT; i++) {
        const operation *found = operation_find(tables[i], request->operation);
        if (found && permit(request, found->read_only))
            request_thread_add(&desk->threads[i], request);
        if (found)
            return;
    }
    if (strcmp(request->operation, "hello") == 0)
        request_reply(request, json_pack("{ss sb sI}", "release", COPSE_RELEASE, "read_only", request->read_only,
                                         "most_request_bytes", (json_int_t)desk->settings->most_request_bytes));
    else
        request_refuse(request, ERROR_NOT_FOUND, "copsed %s has no operation \"%s\"", COPSE_RELEASE,
                       request->operation);
}

void admin_connection_closed(void *context, uint64_t connection)
{
    admin *desk = context;
    worlds_connection_closed(desk->worlds, connection);
    backup_abandon(desk, connection);
}
