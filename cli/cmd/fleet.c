/* The commands that show who runs what in a fleet. */
#include "cli/client/connect.h"
#include "cli/output/table.h"

static void print_hosts(const json_t *reply)
{
    static const char *const headings[] = {"HOST",      "LEASE",   ">RENEWED", ">WORLDS",
                                           ">REVISION", "RELEASE", "ENDPOINT", NULL};
    table rows = table_of(headings);
    const json_t *each;
    size_t index;
    json_array_foreach (json_object_get(reply, "hosts"), index, each) {
        table_cell(&rows, "%s%s", member_text(each, "name"), member_true(each, "this") ? " (this)" : "");
        table_cell(&rows, member_true(each, "alive") ? "held" : "lapsed");
        table_member_duration(&rows, each, "renewal_age");
        table_cell(&rows, "%lld", member_integer(each, "worlds"));
        table_cell(&rows, "%lld", member_integer(each, "revision"));
        table_cell(&rows, "%s", member_text(each, "release"));
        table_cell(&rows, "%s", member_text(each, "endpoint"));
    }
    table_print(&rows);
}

static void print_worlds(const json_t *reply)
{
    static const char *const headings[] = {"WORLD", "STATE", "HOST", ">FENCE", ">TICK", ">AGENTS", ">SAVED", NULL};
    table rows = table_of(headings);
    const json_t *each;
    size_t index;
    json_array_foreach (json_object_get(reply, "worlds"), index, each) {
        table_cell(&rows, "%s", member_text(each, "name"));
        table_cell(&rows, "%s", member_text(each, "state"));
        table_cell(&rows, "%s", member_text(each, "host"));
        table_cell(&rows, "%lld", member_integer(each, "fence"));
        table_cell(&rows, "%lld", member_integer(each, "tick"));
        table_cell(&rows, "%lld", member_integer(each, "agents"));
        table_member_duration(&rows, each, "checkpoint_age");
    }
    table_print(&rows);
}

static int list_hosts(const invocation *call)
{
    return remote_show(call, "fleet.hosts", json_object(), print_hosts);
}

static int list_worlds(const invocation *call)
{
    return remote_show(call, "fleet.worlds", json_object(), print_worlds);
}

const command fleet_commands[] = {
    {.name = "fleet hosts",
     .operands = "",
     .about = "list the fleet's hosts, with their leases",
     .example = "copse fleet hosts",
     .options = {JSON_OPTION},
     .run = list_hosts},
    {.name = "fleet worlds",
     .operands = "",
     .about = "list the fleet's worlds, with the host that runs each",
     .example = "copse fleet worlds",
     .options = {JSON_OPTION},
     .run = list_worlds},
    {0},
};
