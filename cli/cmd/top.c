#include "cli/client/connect.h"
#include "cli/command.h"
#include "cli/top/sample.h"
#include "cli/top/screen.h"
#include "cli/top/tables.h"
#include "core/base/clock.h"
#include "core/base/limits.h"

#include <time.h>
#include <unistd.h>

enum { NODES_PER_WORLD = 10 };

static void print_section(table rows)
{
    print_line("%s", "");
    table_print(&rows);
}

static void print_sample(const json_t *sample)
{
    table daemon = top_daemon_table(sample);
    table_print(&daemon);
    if (*member_text(sample, "storage_error"))
        print_line("cannot save: %s", member_text(sample, "storage_error"));
    if (!json_array_size(json_object_get(sample, "worlds"))) {
        print_line("%s", "");
        print_line("No world is loaded.");
        return;
    }
    print_section(top_world_table(sample));
    print_section(top_phase_table(sample, NULL));
    print_section(top_node_table(sample, NULL));
    print_section(top_session_table(sample, NULL));
}

static int show_once(const invocation *call, copse_client *client, double seconds)
{
    json_t *earlier = top_sample(client, NULL, call->operands[0]), *sample = NULL, *world;
    if (earlier) {
        struct timespec pause = timespec_of((int64_t)(seconds * MICROS_PER_SECOND));
        nanosleep(&pause, NULL);
        sample = top_sample(client, earlier, call->operands[0]);
    }
    json_decref(earlier);
    if (!sample)
        return copse_error_status(client) ? remote_complain(client) : complain(EXIT_NO, "out of memory");
    if (call->operands[0] && !json_array_size(json_object_get(sample, "worlds"))) {
        json_decref(sample);
        return complain(EXIT_NO, "no world \"%s\" is loaded; `copse world list` shows them all", call->operands[0]);
    }
    size_t index;
    json_array_foreach (json_object_get(sample, "worlds"), index, world)
        top_add_node_counts(client, world, NODES_PER_WORLD);
    remote_print(call, sample, print_sample);
    return EXIT_DONE;
}

static int run_top(const invocation *call)
{
    double seconds = 1;
    if (!option_number(call, "--interval", 0.1, 3600, &seconds))
        return EXIT_USAGE;
    copse_client *client;
    int status = remote_connect(call, &client);
    bool wants_screen = isatty(STDOUT_FILENO) && !option_text(call, "--once") && !option_text(call, "--json");
    if (!status && !(wants_screen && top_run_screen(client, call->operands[0], seconds)))
        status = show_once(call, client, seconds);
    copse_disconnect(client);
    return status;
}

const command top_commands[] = {
    {.name = "top",
     .operands = "[WORLD]",
     .most_operands = 1,
     .about = "show the loaded worlds, their tick times and their busiest nodes, live",
     .example = "copse top --interval 0.5",
     .options = {{"--once", NULL, "print once, as when the output is not a terminal"},
                 {"--interval", "SECONDS", "between updates, and what rates are measured over; 1 by default"},
                 JSON_OPTION},
     .run = run_top},
    {0},
};
