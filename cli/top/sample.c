#include "cli/top/sample.h"

#include "cli/client/connect.h"

#include <math.h>

static json_t *request(copse_client *client, const char *operation, const char *arguments)
{
    copse_reply reply;
    return copse_request(client, operation, arguments, NULL, &reply) ? NULL : json_loads(reply.json, 0, NULL);
}

/* Returns NaN, which json_real refuses, if the total was reset or there is no earlier sample. */
static double rate_of(const json_t *now, const json_t *earlier, const char *total, double seconds)
{
    double grown = member_number(now, total) - member_number(earlier, total);
    return earlier && grown >= 0 && seconds > 0 ? grown / seconds : NAN;
}

static void set_rate(json_t *object, const char *key, double rate)
{
    json_object_set_new(object, key, isfinite(rate) ? json_real(rate) : json_null());
}

static const json_t *find_world(const json_t *sample, const char *name)
{
    const json_t *each;
    size_t index;
    json_array_foreach (json_object_get(sample, "worlds"), index, each)
        if (strcmp(member_text(each, "name"), name) == 0)
            return each;
    return NULL;
}

/* The mean time of each phase in the ticks between two samples. Empty if there were none. */
static json_t *phases_per_tick(const json_t *world, const json_t *before)
{
    json_t *means = json_object(), *totals = json_object_get(world, "phase_seconds"), *total;
    double ticks = member_number(world, "ticks") - member_number(before, "ticks");
    const char *phase;
    json_object_foreach (totals, phase, total)
        if (before && ticks > 0)
            set_rate(means, phase, rate_of(totals, json_object_get(before, "phase_seconds"), phase, ticks));
    return means;
}

json_t *top_sample(copse_client *client, const json_t *earlier, const char *only_world)
{
    json_t *sample = request(client, "status", NULL), *worlds = json_object_get(sample, "worlds"), *each;
    if (!sample)
        return NULL;
    for (size_t i = json_array_size(worlds); only_world && i-- > 0;)
        if (strcmp(member_text(json_array_get(worlds, i), "name"), only_world) != 0)
            json_array_remove(worlds, i);

    bool is_same_run = earlier && member_integer(earlier, "pid") == member_integer(sample, "pid");
    double seconds = is_same_run ? member_number(sample, "uptime") - member_number(earlier, "uptime") : 0;
    double load = rate_of(sample, earlier, "worker_busy_seconds", seconds) / member_number(sample, "workers");
    /* Work counts when its tick ends, so it may have begun before the earlier sample. */
    set_rate(sample, "worker_load", load > 1 ? 1 : load);
    set_rate(sample, "cpu_load", rate_of(sample, earlier, "cpu_seconds", seconds));
    size_t index;
    json_array_foreach (worlds, index, each) {
        const json_t *before = find_world(earlier, member_text(each, "name"));
        /* A world that has not ticked is not counted again, because the request would keep it loaded. */
        if (is_same_run && member_integer(before, "tick") == member_integer(each, "tick"))
            json_object_set(each, "busiest_nodes", json_object_get(before, "busiest_nodes"));
        set_rate(each, "ticks_per_second", rate_of(each, before, "ticks", seconds));
        set_rate(each, "events_per_second", rate_of(each, before, "events", seconds));
        json_object_set_new(each, "tick_phases", phases_per_tick(each, is_same_run ? before : NULL));
    }
    return sample;
}

void top_add_node_counts(copse_client *client, json_t *world, int most_nodes)
{
    json_t *arguments = json_pack("{ss si}", "world", member_text(world, "name"), "limit", most_nodes);
    char *text = json_dumps(arguments, JSON_COMPACT);
    json_t *census = text ? request(client, "agent.census", text) : NULL;
    json_object_set(world, "busiest_nodes", json_object_get(census, "nodes"));
    json_decref(census);
    free(text);
    json_decref(arguments);
}
