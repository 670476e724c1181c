/* The most useful columns come first: a narrow screen drops the last ones. */
#include "cli/top/tables.h"

#include "cli/client/connect.h"

#include <math.h>

enum { BAR_CELLS = 10 };

static void number_cell(table *rows, const json_t *object, const char *key)
{
    if (json_is_number(json_object_get(object, key)))
        table_cell(rows, "%.0f", member_number(object, key));
    else
        table_cell(rows, "-");
}

static void percent_cell(table *rows, const json_t *object, const char *key)
{
    if (json_is_number(json_object_get(object, key)))
        table_cell(rows, "%.0f%%", 100 * member_number(object, key));
    else
        table_cell(rows, "-");
}

static void bar_cell(table *rows, double share)
{
    share = fmin(fmax(share, 0), 1);
    table_cell(rows, "[%-*.*s] %3.0f%%", BAR_CELLS, (int)lround(share * BAR_CELLS), "||||||||||", 100 * share);
}

table top_daemon_table(const json_t *sample)
{
    static const char *const headings[] = {"HEALTH", "WORKER LOAD", ">WORKERS", ">AGENTS", ">SESSIONS",
                                           ">CPU",   ">MEMORY",     ">UPTIME",  NULL};
    table rows = table_of(headings);
    long long agents = 0;
    const json_t *each;
    size_t index;
    json_array_foreach (json_object_get(sample, "worlds"), index, each)
        agents += member_integer(each, "agents");
    table_cell(&rows, member_true(sample, "healthy") ? "ok" : "failing");
    if (json_is_number(json_object_get(sample, "worker_load")))
        bar_cell(&rows, member_number(sample, "worker_load"));
    else
        table_cell(&rows, "-");
    number_cell(&rows, sample, "workers");
    table_cell(&rows, "%lld", agents);
    number_cell(&rows, sample, "sessions");
    percent_cell(&rows, sample, "cpu_load");
    table_bytes(&rows, member_number(sample, "resident_bytes"));
    table_member_duration(&rows, sample, "uptime");
    return rows;
}

table top_world_table(const json_t *sample)
{
    static const char *const headings[] = {"WORLD",    ">AGENTS", ">TICKS/S", ">P50",      ">P99",
                                           ">MAX",     ">LOAD",   ">SAVED",   ">TICK",     ">EVENTS/S",
                                           ">VISITED", ">PATHS",  ">REFUSED", ">REVISION", NULL};
    table rows = table_of(headings);
    const json_t *each;
    size_t index;
    json_array_foreach (json_object_get(sample, "worlds"), index, each) {
        table_cell(&rows, "%s", member_text(each, "name"));
        number_cell(&rows, each, "agents");
        number_cell(&rows, each, "ticks_per_second");
        table_member_duration(&rows, each, "tick_p50");
        table_member_duration(&rows, each, "tick_p99");
        table_member_duration(&rows, each, "tick_max");
        percent_cell(&rows, each, "load");
        if (*member_text(each, "storage_error"))
            table_cell(&rows, "failing");
        else
            table_member_duration(&rows, each, "checkpoint_age");
        number_cell(&rows, each, "tick");
        number_cell(&rows, each, "events_per_second");
        number_cell(&rows, each, "visited");
        number_cell(&rows, each, "waiting_paths");
        number_cell(&rows, each, "refused_inputs");
        table_cell(&rows, "%s%lld", member_true(each, "pinned") ? "pinned " : "", member_integer(each, "revision"));
    }
    return rows;
}

table top_phase_table(const json_t *sample, const json_t *chosen)
{
    static const char *const headings[] = {"A TICK OF", ">INPUTS", ">STIMULI", ">TREES", ">QUERIES",
                                           ">PATHS",    ">MOTION", ">OUTPUT",  ">OTHER", NULL};
    static const char *const phases[] = {"inputs", "stimuli", "trees", "queries", "paths", "motion", "output", "other"};
    table rows = table_of(headings);
    const json_t *world;
    size_t index;
    json_array_foreach (json_object_get(sample, "worlds"), index, world) {
        if (chosen && chosen != world)
            continue;
        table_cell(&rows, "%s", member_text(world, "name"));
        for (size_t i = 0; i < COUNT_OF(phases); i++)
            table_member_duration(&rows, json_object_get(world, "tick_phases"), phases[i]);
    }
    return rows;
}

/* A row for each item in the lists called `key` of the chosen worlds. */
static table table_of_lists(const char *const *headings, const json_t *sample, const json_t *chosen, const char *key,
                            void (*put_cells)(table *rows, const json_t *item, const json_t *world))
{
    table rows = table_of(headings);
    const json_t *world, *item;
    size_t world_index, index;
    json_array_foreach (json_object_get(sample, "worlds"), world_index, world) {
        if (chosen && chosen != world)
            continue;
        json_array_foreach (json_object_get(world, key), index, item) {
            put_cells(&rows, item, world);
            table_cell(&rows, "%s", member_text(world, "name"));
        }
    }
    return rows;
}

static void put_session(table *rows, const json_t *session, const json_t *world)
{
    (void)world;
    table_cell(rows, "%s", member_text(session, "client"));
    table_cell(rows, "%s", member_text(session, "role"));
    table_cell(rows, "%s", member_text(session, "transport"));
    table_member_duration(rows, session, "seconds");
}

table top_session_table(const json_t *sample, const json_t *world)
{
    static const char *const headings[] = {"CLIENT", "ROLE", "TRANSPORT", ">ATTACHED", "WORLD", NULL};
    return table_of_lists(headings, sample, world, "sessions", put_session);
}

static void put_node(table *rows, const json_t *node, const json_t *world)
{
    table_cell(rows, "%s", *member_text(node, "task") ? member_text(node, "task") : "(no task)");
    number_cell(rows, node, "agents");
    bar_cell(rows, member_number(node, "agents") / fmax(member_number(world, "agents"), 1));
    table_cell(rows, "%s", member_text(node, "tree"));
}

table top_node_table(const json_t *sample, const json_t *world)
{
    static const char *const headings[] = {"BUSIEST NODE", ">AGENTS", "SHARE", "TREE", "WORLD", NULL};
    return table_of_lists(headings, sample, world, "busiest_nodes", put_node);
}
