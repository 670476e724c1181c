#include "daemon/ops/metrics.h"

typedef struct metric {
    const char *field; /* In the status. A dot leads into an object. */
    const char *name;  /* A counter's ends in _total. */
    const char *help;
} metric;

static const metric of_daemon[] = {
    {"healthy", "copse_healthy", "1 unless the store or a checkpoint is failing, or a world has a trouble."},
    {"troubles", "copse_troubles", "Standing faults of worlds, such as a damaged checkpoint."},
    {"uptime", "copse_uptime_seconds", "Time since the daemon started."},
    {"cpu_seconds", "process_cpu_seconds_total", "User and system CPU time."},
    {"resident_bytes", "process_resident_memory_bytes", "Resident memory."},
    {"requests", "copse_requests_total", "Requests received over ZeroMQ."},
    {"dropped_messages", "copse_dropped_messages_total", "Messages dropped because standard error was not being read."},
    {"revision", "copse_revision", "The latest revision."},
    {"workers", "copse_workers", "Threads that run agents."},
    {"worker_busy_seconds", "copse_worker_busy_seconds_total", "Time that workers spent working."},
    {"sessions", "copse_sessions", "Open sessions."},
    {"store_bytes", "copse_store_bytes", "Size of the database and its write-ahead log."},
    {"store_commits", "copse_store_commits_total", "Transactions committed."},
    {"store_failures", "copse_store_failures_total", "Transactions that the disk failed."},
    {"checkpoints", "copse_checkpoints_total", "Checkpoints written."},
    {"checkpoint_bytes", "copse_checkpoint_bytes_total", "Bytes of pages and cooldowns written."},
    {"history_bytes", "copse_history_bytes", "Size of the kept past of all worlds."},
    {"history_budget", "copse_history_budget_bytes", "What that may take: history_mib, within the free space."},
    {"history_cuts", "copse_history_cuts_total", "Times that the budget has shortened a world's history."},
    {0}};

static const metric of_worlds[] = {
    {"actors", "copse_world_actors", "Actors in the world."},
    {"agents", "copse_world_agents", "Agents in the world."},
    {"visited", "copse_world_visited_agents", "Agents that the last tick had to look at."},
    {"waiting_paths", "copse_world_waiting_paths", "Path searches that wait for a later tick."},
    {"sessions", "copse_world_sessions", "Sessions attached to the world."},
    {"revision", "copse_world_revision", "The revision that the world runs on."},
    {"ticks", "copse_world_ticks_total", "Ticks since the world was loaded."},
    {"events", "copse_world_events_total", "Events sent to the driver."},
    {"questions", "copse_world_questions_total", "Custom checks asked of the driver."},
    {"refused_inputs", "copse_world_refused_inputs_total", "Inputs that were refused."},
    {"busy_seconds", "copse_world_busy_seconds_total", "Time spent ticking."},
    {"phase_seconds", "copse_world_phase_seconds_total", "That time, by phase of the tick."},
    {"tick_p50", "copse_world_tick_median_seconds", "Median of the recent ticks."},
    {"tick_p99", "copse_world_tick_p99_seconds", "99th percentile of the recent ticks."},
    {"tick_max", "copse_world_tick_longest_seconds", "Longest of the recent ticks."},
    {"checkpoint_age", "copse_world_checkpoint_age_seconds", "Time since the last checkpoint."},
    {"checkpoints", "copse_world_checkpoints_total", "Checkpoints since the world was loaded."},
    {"checkpoint_bytes", "copse_world_checkpoint_bytes_total", "Bytes that those wrote."},
    {"journal_lag", "copse_world_journal_lag_seconds", "Age of the oldest change that a power cut would lose."},
    {"journal_has_gap", "copse_world_journal_has_gap", "1 while a crash of the daemon would lose ticks."},
    {"journal_gaps", "copse_world_journal_gaps_total", "Times that the journal gave up entries."},
    {"journal_entry_bytes", "copse_world_journal_entry_bytes_total", "Bytes of the journal's entries."},
    {"journal_written_bytes", "copse_world_journal_written_bytes_total", "Bytes that those took in its log files."},
    {"fleet_lag", "copse_world_fleet_lag_seconds", "Age of the oldest change that the fleet's database lacks."},
    {"fleet_bytes", "copse_world_fleet_sent_bytes_total", "Bytes of checkpoints and journal sent to that database."},
    {"history.seconds", "copse_world_history_wanted_seconds", "How much of its past the world is to keep."},
    {"history.reach", "copse_world_history_reach_seconds",
     "How far back from its last tick it really reaches, unbroken."},
    {"history.bytes", "copse_world_history_bytes", "Size of that past."},
    {0}};

static void put_heading(const metric *shown, buffer *out)
{
    buffer_printf(out, "# HELP %s %s\n# TYPE %s %s\n", shown->name, shown->help, shown->name,
                  strstr(shown->name, "_total") ? "counter" : "gauge");
}

/* `world` and `phase` may be NULL. A name holds no line break. */
static void put_value(const metric *shown, const char *world, const char *phase, const json_t *value, buffer *out)
{
    if (!value || json_is_null(value))
        return;
    buffer_printf(out, "%s%s", shown->name, world ? "{world=\"" : "");
    for (const char *letter = world; letter && *letter; letter++)
        buffer_printf(out, "%s%c", *letter == '"' || *letter == '\\' ? "\\" : "", *letter);
    if (phase)
        buffer_printf(out, "\",phase=\"%s", phase);
    double number = json_is_array(value) ? (double)json_array_size(value) : json_number_value(value);
    buffer_printf(out, "%s %.15g\n", world ? "\"}" : "", json_is_true(value) ? 1 : number);
}

static void put_sample(const metric *shown, const char *world, const json_t *fields, buffer *out)
{
    const char *dot = strchr(shown->field, '.');
    if (dot)
        fields = json_object_getn(fields, shown->field, (size_t)(dot - shown->field));
    json_t *value = json_object_get(fields, dot ? dot + 1 : shown->field), *part;
    const char *phase;
    if (!json_is_object(value))
        put_value(shown, world, NULL, value, out);
    json_object_foreach (value, phase, part)
        put_value(shown, world, phase, part, out);
}

void metrics_print(const json_t *status, buffer *out)
{
    for (const metric *shown = of_daemon; shown->name; shown++) {
        put_heading(shown, out);
        put_sample(shown, NULL, status, out);
    }
    const json_t *worlds = json_object_get(status, "worlds"), *world;
    for (const metric *shown = of_worlds; shown->name && json_array_size(worlds); shown++) {
        size_t index;
        put_heading(shown, out);
        json_array_foreach (worlds, index, world)
            put_sample(shown, json_string_value(json_object_get(world, "name")), world, out);
    }
}
