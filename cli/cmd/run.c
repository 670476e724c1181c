/* copse run: plays scenarios against a daemon and compares their traces. */
#include "cli/client/connect.h"
#include "cli/output/table.h"
#include "cli/scenario/read/files.h"
#include "cli/scenario/read/mesh.h"
#include "cli/scenario/read/top_level.h"
#include "cli/scenario/run/requirements.h"
#include "cli/scenario/run/runner.h"
#include "cli/scenario/run/trace.h"
#include "core/base/clock.h"
#include "core/base/text.h"

#include <errno.h>
#include <signal.h>

enum { MOST_COPIES = 2000000, MOST_WORKERS = 256, REQUEST_TIMEOUT_MS = 60000 };

typedef struct run_plan {
    runner_def def;
    int64_t workers, restart_every, crash_every;
    bool private_daemon, is_real_time;
    FILE *positions; /* May be NULL. */
} run_plan;

/* A signal ends the run between two ticks, so that a private daemon's folder is still removed. */
static volatile sig_atomic_t interruption;

static void note_interruption(int signal_number)
{
    interruption = signal_number;
}

static void catch_interruptions(void)
{
    static const int caught[] = {SIGINT, SIGTERM, SIGPIPE};
    struct sigaction once = {.sa_handler = note_interruption, .sa_flags = (int)(SA_RESTART | SA_RESETHAND)}, before;
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        if (sigaction(caught[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(caught[i], &once, NULL);
}

static int read_options(const invocation *call, run_plan *plan)
{
    static const char *const transports[] = {"shm", "socket", NULL};
    int64_t copies = 1;
    int transport = -1;
    if (!option_integer(call, "--workers", 1, MOST_WORKERS, &plan->workers) ||
        !option_integer(call, "--copies", 1, MOST_COPIES, &copies) ||
        !option_integer(call, "--restart-every", 1, INT32_MAX, &plan->restart_every) ||
        !option_integer(call, "--crash-every", 1, INT32_MAX, &plan->crash_every) ||
        !option_choice(call, "--transport", transports, &transport))
        return EXIT_USAGE;
    error err;
    const char *world = option_text(call, "--world");
    if (world && !text_check_name(span_of(world), "--world", &err))
        return complain(EXIT_USAGE, "%s", err.text);
    /* COPSE_ENDPOINT is ignored: in a shell that is set up for a live daemon, trying a draft would leave a world there.
     */
    bool shared = call->has_endpoint_option;
    plan->private_daemon = !shared;
    plan->is_real_time = option_text(call, "--real-time");
    bool kills = plan->restart_every || plan->crash_every;
    if (shared && kills)
        return complain(EXIT_USAGE, "%s kills the daemon, so it needs a private one: leave out --endpoint",
                        plan->restart_every ? "--restart-every" : "--crash-every");
    if (shared && plan->workers)
        complain(EXIT_DONE, "--workers has no effect on the daemon at %s", call->endpoint);
    plan->def = (runner_def){.world = world,
                             .transport = transport < 0 ? COPSE_TRANSPORT_BEST
                                          : transport   ? COPSE_TRANSPORT_SOCKET
                                                        : COPSE_TRANSPORT_SHM,
                             .persist = shared || kills ? COPSE_PERSIST_ALL : COPSE_PERSIST_NONE,
                             .copies = (uint32_t)copies,
                             .shares_daemon = shared,
                             .restarts = plan->restart_every > 0,
                             .crash_every = plan->crash_every};
    return EXIT_DONE;
}

static int connect_daemon(const invocation *call, run_plan *plan)
{
    if (!plan->private_daemon)
        return remote_connect(call, &plan->def.client);
    /* Copies that waited in line for paths and queries would get them in different ticks. */
    if (plan->def.copies > 1)
        setenv("COPSE_PATH_BUDGET", "2147483647", false);
    copse_client_def def = {.size = sizeof def,
                            .timeout_ms = REQUEST_TIMEOUT_MS,
                            .private_daemon = true,
                            .workers = (uint32_t)plan->workers};
    if (copse_connect(&def, &plan->def.client) == COPSE_OK)
        return EXIT_DONE;
    return plan->def.client ? remote_complain(plan->def.client) : complain(EXIT_NO, "out of memory");
}

/* A message may have several lines, such as a diff. */
static int complain_of_failure(const struct scenario *scenario, error *err)
{
    fflush(stdout);
    buffer shown = {0};
    char *rest = NULL;
    if (err->code != ERROR_DOCUMENT) {
        buffer_printf(&shown, "copse: ");
        text_put_printable(&shown, span_of(scenario->path));
        buffer_printf(&shown, ": ");
    }
    for (char *line = strtok_r(err->text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        text_put_printable(&shown, span_of(line));
        buffer_put_u8(&shown, '\n');
    }
    fputs(buffer_text(&shown), stderr);
    buffer_free(&shown);
    return err->code == ERROR_NO_DAEMON ? EXIT_NO_DAEMON : err->code == ERROR_DOCUMENT ? EXIT_USAGE : EXIT_NO;
}

static int complain_of_mismatch(const doc_value *expect, span expected, span trace)
{
    buffer diff = {0};
    report found = {0};
    uint32_t alike = trace_diff(expected, trace, &diff);
    fflush(stdout);
    report_error(&found, alike < expect->count ? expect->items[alike].place : expect->key_place,
                 "the trace differs from 'expect' at its line %u (- expected, + actual)", alike + 1);
    complain_of_findings(&found);
    fputs(buffer_text(&diff), stderr);
    buffer_free(&diff);
    return EXIT_NO;
}

static int compare(const doc_value *expect, span trace)
{
    buffer expected = {0};
    DOC_EACH (line, expect)
        buffer_printf(&expected, "%s\n", line->text);
    int status = expected.failed ? complain(EXIT_NO, "out of memory")
                 : text_equal(buffer_span(&expected), trace)
                     ? EXIT_DONE
                     : complain_of_mismatch(expect, buffer_span(&expected), trace);
    buffer_free(&expected);
    return status;
}

static int judge(const struct scenario *scenario, span trace, const int64_t *first_ticks)
{
    report unmet = {0};
    requirements_report(scenario, first_ticks, &unmet);
    int status = unmet.errors ? EXIT_NO : EXIT_DONE;
    fflush(stdout);
    complain_of_findings(&unmet);
    return scenario->expect && compare(scenario->expect, trace) != EXIT_DONE ? EXIT_NO : status;
}

static bool write_positions(const struct runner *runner, FILE *file, error *err)
{
    buffer lines = {0};
    runner_put_positions(runner, &lines);
    bool written = lines.failed ? FAIL_MEMORY(err)
                                : (fputs(buffer_text(&lines), file) >= 0 && fflush(file) == 0) ||
                                      FAIL(err, ERROR_INVALID, "--positions: %s", strerror(errno));
    buffer_free(&lines);
    return written;
}

/* Sleeps until `dt` after the last tick was due, and returns when the next one is. Lost time is not made up. */
static int64_t await_next_tick(int64_t last_due, int64_t dt)
{
    fflush(stdout);
    int64_t now = clock_micros(CLOCK_MONOTONIC), left = last_due + dt - now;
    if (left <= 0)
        return now;
    struct timespec pause = timespec_of(left);
    nanosleep(&pause, NULL);
    return last_due + dt;
}

/* Prints the trace as it comes, and keeps it only if there is something to compare it with. */
static bool run_ticks(struct runner *runner, const struct scenario *scenario, const run_plan *plan, buffer *trace,
                      int64_t *first_ticks, error *err)
{
    int64_t due = clock_micros(CLOCK_MONOTONIC);
    for (int64_t tick = 1; tick <= scenario->ticks && !interruption; tick++) {
        if (!scenario->expect)
            buffer_clear(trace);
        size_t printed = trace->size;
        bool played =
            runner_tick(runner, trace, err) && (!plan->positions || write_positions(runner, plan->positions, err));
        span lines = {buffer_span(trace).bytes + printed, trace->size - printed};
        fwrite(lines.bytes, 1, lines.size, stdout);
        requirements_observe(scenario, tick, lines, first_ticks);
        bool restarts = plan->restart_every && tick % plan->restart_every == 0 && tick < scenario->ticks;
        if (!played || (restarts && !runner_restart(runner, err)))
            return false;
        if (plan->is_real_time)
            due = await_next_tick(due, scenario->dt_micros);
    }
    return true;
}

/* Leaves the private daemon empty, because the next scenario may give its trees the same names. */
static int clear_daemon(copse_client *client, const struct scenario *scenario, const char *world)
{
    /* A world that does not persist has been removed already. */
    json_t *arguments = json_pack("{ss}", "world", world), *names = json_array();
    char *text = json_dumps(arguments, JSON_COMPACT);
    copse_status removed = copse_request(client, "world.remove", text, NULL, NULL);
    free(text);
    json_decref(arguments);
    ARRAY_EACH (tree, scenario->trees)
        json_array_append_new(names, json_string((*tree)->name));
    arguments = json_pack("{so}", "names", names);
    if (removed == COPSE_OK || removed == COPSE_ERR_NOT_FOUND)
        return remote_request(client, "tree.remove", arguments, NULL);
    json_decref(arguments);
    return remote_complain(client);
}

/* Makes a valid world name from the scenario's name, which may be any text. */
static void name_world(const char *scenario_name, char name[LIMIT_NAME_BYTES + 1])
{
    snprintf(name, LIMIT_NAME_BYTES + 1, "%s", scenario_name);
    for (char *space; (space = strchr(name, ' '));)
        *space = '-';
    if (!text_check_name(span_of(name), "world", NULL))
        snprintf(name, LIMIT_NAME_BYTES + 1, "scenario");
}

static int run_scenario(const struct scenario *scenario, const run_plan *plan, bool is_last)
{
    char world[LIMIT_NAME_BYTES + 1];
    name_world(scenario->name, world);
    runner_def def = plan->def;
    def.world = def.world ? def.world : world;
    error err;
    struct runner *runner = runner_open(scenario, &def, &err);
    if (!runner)
        return complain_of_failure(scenario, &err);
    buffer trace = {0};
    int64_t *first_ticks = calloc(scenario->requirements.count + 1, sizeof *first_ticks);
    bool played = first_ticks ? run_ticks(runner, scenario, plan, &trace, first_ticks, &err) : FAIL_MEMORY(&err);
    played &= runner_close(runner, played ? &err : NULL);
    int status = !played        ? complain_of_failure(scenario, &err)
                 : interruption ? EXIT_DONE
                                : judge(scenario, buffer_span(&trace), first_ticks);
    free(first_ticks);
    buffer_free(&trace);
    bool clears = plan->private_daemon && !is_last && !interruption && status != EXIT_NO_DAEMON;
    int cleared = clears ? clear_daemon(def.client, scenario, def.world) : EXIT_DONE;
    return cleared > status ? cleared : status;
}

static int run_scenarios(const struct scenario *scenarios, int count, const run_plan *plan)
{
    int worst = EXIT_DONE, passed = 0;
    copse_set_timeout(plan->def.client, REQUEST_TIMEOUT_MS);
    for (int i = 0; i < count && worst != EXIT_NO_DAEMON && !interruption; i++) {
        if (count > 1)
            print_line("# %s", scenarios[i].name);
        int status = run_scenario(&scenarios[i], plan, i == count - 1);
        passed += status == EXIT_DONE;
        worst = status > worst ? status : worst;
    }
    fflush(stdout);
    if (count > 1 && !interruption)
        complain(worst, "%d of %d scenarios passed", passed, count);
    return worst;
}

/* Only once the scenario has been read, so that a mistake in that leaves the file as it was. */
static int open_positions(const invocation *call, int scenarios, run_plan *plan)
{
    const char *path = option_text(call, "--positions");
    if (!path)
        return EXIT_DONE;
    if (scenarios > 1)
        return complain(EXIT_USAGE, "--positions takes one scenario, and there are %d", scenarios);
    plan->positions = fopen(path, "we");
    return plan->positions && fputs("tick,actor,x,y,z\n", plan->positions) >= 0
               ? EXIT_DONE
               : complain(EXIT_NO, "--positions: %s: %s", path, strerror(errno));
}

static int run_files(const invocation *call, run_plan *plan, const scenario_files *files)
{
    int count = (int)files->paths.count;
    struct scenario *scenarios = calloc((size_t)count, sizeof *scenarios);
    if (!scenarios)
        return complain(EXIT_NO, "out of memory");
    report found = {0};
    for (int i = 0; i < count; i++) {
        scenario_read(&scenarios[i], files->paths.items[i], &found);
        scenario_load_mesh(&scenarios[i], &found);
    }
    int status = complain_of_findings(&found);
    catch_interruptions();
    if (status == EXIT_DONE)
        status = open_positions(call, count, plan);
    if (status == EXIT_DONE)
        status = connect_daemon(call, plan);
    if (status == EXIT_DONE)
        status = run_scenarios(scenarios, count, plan);
    copse_disconnect(plan->def.client);
    if (plan->positions)
        fclose(plan->positions);
    for (int i = 0; i < count; i++)
        scenario_free(&scenarios[i]);
    free(scenarios);
    return status;
}

static int run(const invocation *call)
{
    run_plan plan = {0};
    int status = read_options(call, &plan);
    if (status != EXIT_DONE)
        return status;
    scenario_files files = {0};
    report found = {0};
    for (int i = 0; i < call->operand_count; i++)
        scenario_files_add(&files, call->operands[i], &found);
    status = complain_of_findings(&found);
    if (status == EXIT_DONE && files.paths.count)
        status = run_files(call, &plan, &files);
    scenario_files_free(&files);
    if (interruption)
        raise(interruption);
    return status;
}

const command run_commands[] = {
    {.name = "run",
     .operands = "SCENARIO...",
     .least_operands = 1,
     .most_operands = OPERANDS_ANY,
     .about = "play scenarios, or folders of them, against a stand-in game, and print and check their traces",
     .example = "copse run --copies 1000 chase.yaml",
     .options = {{"--workers", "N", "worker threads of the private daemon; one for each core by default"},
                 {"--transport", "shm|socket", "how ticks travel; by default shared memory, where possible"},
                 {"--world", "NAME", "the name of the world to make; the scenario's by default"},
                 {"--copies", "N", "play N copies of the actors in one world; all must give the same trace"},
                 {"--positions", "FILE", "write where each actor is after each tick, as CSV"},
                 {"--real-time", NULL, "play no faster than the clock, to watch in copse view"},
                 {"--restart-every", "N", "sync, kill the daemon, start it and resume, every N ticks"},
                 {"--crash-every", "N", "kill the daemon with no sync, inside and after every Nth tick, and tick on"}},
     .run = run},
    {0}};
