/* The commands that show how a daemon is doing. */
#include "cli/client/connect.h"
#include "cli/output/table.h"
#include "core/base/clock.h"

#include <unistd.h>

enum { RETRY_MICROS = 10000, ATTEMPT_MS = 1000, HEALTH_TIMEOUT_MS = 10000 };

/* Waits for the daemon to answer. Failures are ignored here, because the request that follows reports them. */
static void await_daemon(const invocation *call, double seconds)
{
    int64_t deadline = clock_micros(CLOCK_MONOTONIC) + (int64_t)(seconds * MICROS_PER_SECOND);
    copse_client_def def = {
        .size = sizeof def, .timeout_ms = ATTEMPT_MS, .endpoint = call->endpoint, .key_file = call->key_file};
    while (clock_micros(CLOCK_MONOTONIC) < deadline) {
        copse_client *client;
        copse_status status = copse_connect(&def, &client);
        copse_disconnect(client);
        if (status != COPSE_ERR_NO_DAEMON && status != COPSE_ERR_TIMEOUT)
            return;
        usleep(RETRY_MICROS);
    }
}

static void print_worlds(const json_t *worlds)
{
    static const char *const headings[] = {"WORLD", ">TICK", ">AGENTS", ">SESSIONS", ">REVISION",
                                           ">P50",  ">P99",  ">SAVED",  NULL};
    table rows = table_of(headings);
    const json_t *each;
    size_t index;
    json_array_foreach (worlds, index, each) {
        table_cell(&rows, "%s", member_text(each, "name"));
        table_cell(&rows, "%lld", member_integer(each, "tick"));
        table_cell(&rows, "%lld", member_integer(each, "agents"));
        table_cell(&rows, "%zu", json_array_size(json_object_get(each, "sessions")));
        table_cell(&rows, "%lld", member_integer(each, "revision"));
        table_member_duration(&rows, each, "tick_p50");
        table_member_duration(&rows, each, "tick_p99");
        if (*member_text(each, "storage_error"))
            table_cell(&rows, "failing");
        else
            table_member_duration(&rows, each, "checkpoint_age");
    }
    print_line("%s", "");
    table_print(&rows);
}

static void print_status(const json_t *status)
{
    static const char *const headings[] = {"HEALTH", ">UPTIME", ">WORKERS", "KERNELS", ">SESSIONS", ">REVISION",
                                           ">TREES", ">NAVS",   ">MEMORY",  ">STORE",  NULL};
    const char *listen = member_text(status, "listen");
    print_line("copsed %s, process %lld, at %s%s%s", member_text(status, "release"), member_integer(status, "pid"),
               member_text(status, "state"), *listen ? " and " : "", listen);
    table rows = table_of(headings);
    table_cell(&rows, member_true(status, "healthy") ? "ok" : "failing");
    table_member_duration(&rows, status, "uptime");
    table_cell(&rows, "%lld", member_integer(status, "workers"));
    bool has_worlds = json_array_size(json_object_get(status, "worlds"));
    table_cell(&rows, !has_worlds ? "-" : member_true(status, "vectorised") ? "vector" : "scalar");
    for (const char *const *key = (const char *const[]){"sessions", "revision", "trees", "navs", NULL}; *key; key++)
        table_cell(&rows, "%lld", member_integer(status, *key));
    table_bytes(&rows, member_number(status, "resident_bytes"));
    table_bytes(&rows, member_number(status, "store_bytes"));
    table_print(&rows);
    if (has_worlds)
        print_worlds(json_object_get(status, "worlds"));
}

static int complain_of_health(const json_t *status)
{
    const char *first = member_text(status, "storage_error");
    complain(EXIT_NO, "%s", first);
    const json_t *each;
    size_t index;
    json_array_foreach (json_object_get(status, "troubles"), index, each)
        if (strcmp(member_text(each, "message"), first) != 0)
            complain(EXIT_NO, "%s", member_text(each, "message"));
    return EXIT_NO;
}

static int run_status(const invocation *call)
{
    double seconds = 0;
    if (!option_number(call, "--wait", 0, 86400, &seconds))
        return EXIT_USAGE;
    await_daemon(call, seconds);
    copse_client *client;
    json_t *reply = NULL;
    int status = remote_connect(call, &client);
    copse_set_timeout(client, HEALTH_TIMEOUT_MS);
    if (!status)
        status = remote_request(client, "status", json_object(), &reply);
    if (!status && !member_true(reply, "healthy"))
        status = complain_of_health(reply);
    remote_print(call, reply, print_status);
    copse_disconnect(client);
    return status;
}

static void print_log(const json_t *reply)
{
    static const char *const headings[] = {"TIME", "CLIENT", "WORLD", "ACTION", "DETAIL", NULL};
    table rows = table_of(headings);
    const json_t *each;
    size_t index;
    json_array_foreach (json_object_get(reply, "entries"), index, each) {
        table_time(&rows, member_number(each, "time"));
        for (const char *const *key = (const char *const[]){"client", "world", "action", "detail", NULL}; *key; key++)
            table_cell(&rows, "%s", member_text(each, *key));
    }
    table_print(&rows);
}

static int run_log(const invocation *call)
{
    int64_t most = 50;
    if (!option_integer(call, "--limit", 1, 100000, &most))
        return EXIT_USAGE;
    return remote_show(call, "log", json_pack("{ss? sI}", "world", call->operands[0], "limit", (json_int_t)most),
                       print_log);
}

static int run_metrics(const invocation *call)
{
    return remote_show_bytes(call, "metrics", json_object());
}

const command status_commands[] = {
    {.name = "status",
     .about = "show the daemon and its loaded worlds; status 1 if it cannot save or a world is damaged",
     .example = "copse status --wait 5",
     .options = {{"--wait", "SECONDS", "wait this long for the daemon to start"}, JSON_OPTION},
     .run = run_status},
    {.name = "log",
     .operands = "[WORLD]",
     .most_operands = 1,
     .about = "list pushes, attaches and administrative changes",
     .example = "copse log arena --limit 200",
     .options = {{"--limit", "N", "only the last N; 50 by default"}, JSON_OPTION},
     .run = run_log},
    {.name = "metrics",
     .about = "print the daemon's figures for Prometheus",
     .example = "copse metrics | promtool check metrics",
     .run = run_metrics},
    {0},
};
