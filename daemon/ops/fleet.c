/* The operations that show who runs what in a fleet. */
#include "daemon/fleet/lookups.h"
#include "daemon/ops/operations.h"

static void answer_with(const daemon_context *daemon, struct request *request,
                        json_t *(*list)(struct fleet *fleet, error *err))
{
    error err = {ERROR_INVALID, "this daemon is in no fleet; see `copsed --help`"};
    json_t *reply = daemon->worlds->fleet ? list(daemon->worlds->fleet, &err) : NULL;
    if (reply)
        request_reply(request, reply);
    else
        request_fail(request, &err);
}

static void run_hosts(void *daemon, struct request *request)
{
    answer_with(daemon, request, fleet_list_hosts);
}

static void run_worlds(void *daemon, struct request *request)
{
    answer_with(daemon, request, fleet_list_worlds);
}

const operation fleet_operations[] = {{"fleet.hosts", true, run_hosts}, {"fleet.worlds", true, run_worlds}, {0}};
