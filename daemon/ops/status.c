/* `status` and `metrics`. They read only memory, so they answer while the disk does not. */
#include "core/base/clock.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/base/version.h"
#include "daemon/base/json.h"
#include "daemon/ops/metrics.h"
#include "daemon/ops/operations.h"
#include "daemon/ops/world_json.h"
#include "daemon/store/draft.h"
#include "daemon/store/store.h"
#include "daemon/store/stored_revision.h"
#include "daemon/store/troubles.h"

#include <limits.h>
#include <unistd.h>

static json_int_t resident_bytes(void)
{
    buffer text = {0};
    file_read("/proc/self/statm", 256, &text, NULL);
    const char *second = strchr(buffer_text(&text), ' ');
    json_int_t pages = second ? strtoll(second, NULL, 10) : 0;
    buffer_free(&text);
    return pages * sysconf(_SC_PAGESIZE);
}

static void list_trouble(void *list, const char *world, const char *part, const error *trouble)
{
    list_add(list, json_pack("{ss ss ss}", "world", world, "part", part, "message", trouble->text));
}

static void list_lagging_worlds(json_t **troubles, const json_t *statistics)
{
    enum { MOST_HEALTHY_LAG_SECONDS = 5 };
    const json_t *world;
    size_t index;
    json_array_foreach (json_object_get(statistics, "worlds"), index, world) {
        const char *name = json_string_value(json_object_get(world, "name"));
        double lag = json_number_value(json_object_get(world, "fleet_lag"));
        if (lag <= MOST_HEALTHY_LAG_SECONDS)
            continue;
        error trouble;
        error_set(&trouble, ERROR_STORAGE, "the fleet's database is %.0f s behind world \"%s\"", lag, name);
        list_trouble(troubles, name, "fleet", &trouble);
    }
}

/* The store's last failure, or else a world's, or else the oldest trouble; NULL if all is well. */
static const char *storage_error(const store_health *health, const json_t *statistics, const json_t *troubles)
{
    const char *text = health->failure.code ? health->failure.text : NULL;
    const json_t *worlds = json_object_get(statistics, "worlds");
    for (size_t i = 0; !text && i < json_array_size(worlds); i++)
        text = json_string_value(json_object_get(json_array_get(worlds, i), "storage_error"));
    return text ? text : json_string_value(json_object_get(json_array_get(troubles, 0), "message"));
}

static json_t *describe_process(const daemon_context *daemon)
{
    buffer folder = {0};
    char here[PATH_MAX];
    if (daemon->settings->state[0] != '/' && getcwd(here, sizeof here)) {
        text_put_printable(&folder, span_of(here));
        buffer_printf(&folder, "%s", here[1] ? "/" : "");
    }
    text_put_printable(&folder, span_of(daemon->settings->state));
    json_t *fields = json_pack("{ss si ss ss? sf sf sI sI sI}", "release", COPSE_RELEASE, "pid", getpid(), "state",
                               buffer_text(&folder), "listen", daemon->tcp_address, "uptime",
                               (double)(clock_micros(CLOCK_MONOTONIC) - daemon->started) / MICROS_PER_SECOND,
                               "cpu_seconds", (double)clock_micros(CLOCK_PROCESS_CPUTIME_ID) / MICROS_PER_SECOND,
                               "resident_bytes", resident_bytes(), "requests", (json_int_t)daemon->requests,
                               "dropped_messages", (json_int_t)log_dropped());
    buffer_free(&folder);
    return fields;
}

static json_t *describe_store(struct store *store, const json_t *statistics)
{
    store_health health = store_get_health(store);
    json_t *troubles = json_array();
    store_each_trouble(store, list_trouble, &troubles);
    list_lagging_worlds(&troubles, statistics);
    const char *trouble = storage_error(&health, statistics, troubles);
    revision *latest = store_latest_revision(store);
    json_t *fields = json_pack("{sb ss? sI sI sI sI sI sI sI sI}", "healthy", !trouble, "storage_error", trouble,
                               "revision", (json_int_t)latest->number, "trees", (json_int_t)latest->trees.count, "navs",
                               (json_int_t)(latest->items.count - latest->trees.count), "store_bytes",
                               (json_int_t)health.file_bytes, "store_commits", (json_int_t)health.commits,
                               "store_failures", (json_int_t)health.failures, "checkpoints",
                               (json_int_t)health.checkpoints, "checkpoint_bytes", (json_int_t)health.checkpoint_bytes);
    revision_release(latest);
    return json_joined(fields, json_pack("{so}", "troubles", troubles));
}

static json_t *describe(const daemon_context *daemon)
{
    json_t *statistics = worlds_statistics(daemon->worlds), *stored = describe_store(daemon->store, statistics);
    return json_joined(json_joined(describe_process(daemon), stored), statistics);
}

static void run_status(void *daemon, struct request *request)
{
    request_reply(request, describe(daemon));
}

static void run_metrics(void *daemon, struct request *request)
{
    buffer text = {0};
    json_t *status = describe(daemon);
    metrics_print(status, &text);
    request_reply_bytes(request, status ? json_object() : NULL, &text);
    json_decref(status);
}

const operation status_operations[] = {{"status", true, run_status}, {"metrics", true, run_metrics}, {0}};
