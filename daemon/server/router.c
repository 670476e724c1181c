#include "daemon/server/router.h"

#include "core/base/clock.h"
#include "core/base/version.h"

static const operation *const tables[LANE_COUNT] = {status_operations, lookup_operations, change_operations,
                                                    backup_operations};

admin *admin_start(const settings *chosen, store *disk, world_set *worlds, const char *tcp_address, error *err)
{
    admin *desk = malloc(sizeof *desk);
    if (!desk) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *desk = (admin){.settings = chosen,
                    .disk = disk,
                    .worlds = worlds,
                    .tcp_address = tcp_address,
                    .started = clock_micros(CLOCK_MONOTONIC),
                    .backup_lock = PTHREAD_MUTEX_INITIALIZER};
    for (int i = 0; i < LANE_COUNT; i++) {
        if (!lane_start(&desk->lanes[i], tables[i], desk, err)) {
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
    for (int i = 0; i < LANE_COUNT; i++)
        lane_stop(&desk->lanes[i]);
    backup_abandon(desk, desk->backup_connection);
    free(desk);
}

static bool permit(request *asked, bool only_reads)
{
    error err;
    if (only_reads || request_may_change(asked, &err))
        return true;
    request_fail(asked, &err);
    return false;
}

void admin_route(void *context, request *asked)
{
    admin *desk = context;
    desk->requests++;
    operation_access access = worlds_operation(desk->worlds, asked->operation);
    if (access != OPERATION_UNKNOWN) {
        if (permit(asked, access == OPERATION_READS))
            worlds_handle(desk->worlds, asked);
        return;
    }
    for (int i = 0; i < LANE_COUNT; i++) {
        const operation *found = operation_find(tables[i], asked->operation);
        if (found && permit(asked, found->read_only))
            lane_add(&desk->lanes[i], asked);
        if (found)
            return;
    }
    if (strcmp(asked->operation, "hello") == 0)
        request_reply(asked, json_pack("{ss sb sI}", "release", COPSE_RELEASE, "read_only", asked->read_only,
                                       "most_request_bytes", (json_int_t)desk->settings->most_request_bytes));
    else
        request_refuse(asked, ERROR_NOT_FOUND, "copsed %s has no operation \"%s\"", COPSE_RELEASE, asked->operation);
}

void admin_connection_closed(void *context, uint64_t connection)
{
    admin *desk = context;
    worlds_connection_closed(desk->worlds, connection);
    backup_abandon(desk, connection);
}
