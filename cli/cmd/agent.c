/* Seeing what agents do, and why. */
#include "cli/output/agent.h"
#include "cli/client/past.h"
#include "cli/output/table.h"

#include <stdio.h>

/* This is the daemon's limit. Checking it here makes a number that is too large a usage error. */
enum { MOST_LISTED = 100000 };

static int list_agents(const invocation *call)
{
    int64_t limit = 100;
    double longer_than = -1;
    if (!option_integer(call, "--limit", 0, MOST_LISTED, &limit) ||
        !option_number(call, "--longer-than", 0, 1e9, &longer_than))
        return EXIT_USAGE;
    return remote_show_moment(call, "agent.list",
                              json_pack("{ss ss? ss? sf sI}", "world", call->operands[0], "tree",
                                        option_text(call, "--tree"), "node", option_text(call, "--node"), "longer_than",
                                        longer_than, "limit", (json_int_t)limit),
                              print_agents);
}

static int show_agent(const invocation *call)
{
    return remote_show_moment(
        call, "agent.show", json_pack("{ss ss}", "world", call->operands[0], "actor", call->operands[1]), print_agent);
}

static int ask_why(const invocation *call)
{
    return remote_show_moment(call, "agent.why",
                              json_pack("{ss ss ss}", "world", call->operands[0], "actor", call->operands[1], "node",
                                        call->operand_count > 2 ? call->operands[2] : ""),
                              print_why);
}

/* ---- watch ---- */

typedef struct watcher {
    bool as_json;
    int64_t decisions_left;
} watcher;

static bool receive(void *context, const char *json)
{
    watcher *self = context;
    if (!json)
        return true;
    json_t *item = json_loads(json, 0, NULL);
    if (self->as_json) {
        json_dumpf(item, stdout, JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(16));
        putchar('\n');
    } else {
        print_decision(item);
    }
    self->decisions_left -= json_object_get(item, "tick") && strcmp(member_text(item, "kind"), "state") != 0;
    json_decref(item);
    return fflush(stdout) == 0 && self->decisions_left;
}

static int watch_agent(const invocation *call)
{
    watcher self = {option_text(call, "--json"), INT64_MAX};
    if (!option_integer(call, "--count", 1, INT64_MAX, &self.decisions_left))
        return EXIT_USAGE;
    json_t *fields = json_pack("{ss ss}", "world", call->operands[0], "actor", call->operands[1]);
    char *arguments = json_dumps(fields, JSON_COMPACT);
    json_decref(fields);
    if (!arguments)
        return complain(EXIT_USAGE, "an argument is not UTF-8");
    copse_client *client;
    int status = remote_connect(call, &client);
    if (!status && copse_stream(client, "agent.watch", arguments, receive, &self))
        status = remote_complain(client);
    copse_disconnect(client);
    free(arguments);
    return status;
}

const command agent_commands[] = {
    {.name = "agent why",
     .operands = "WORLD ACTOR [NODE]",
     .least_operands = 2,
     .most_operands = 3,
     .about = "say why an agent is not in a node, or in any branch of a higher priority",
     .example = "copse agent why castle guard7 Attack",
     .options = {MOMENT_OPTIONS, JSON_OPTION},
     .run = ask_why},
    {.name = "agent list",
     .operands = "WORLD",
     .least_operands = 1,
     .most_operands = 1,
     .about = "list agents with their tasks",
     .example = "copse agent list castle --node Chase --longer-than 30",
     .options = {{"--tree", "TREE", "only those that run this top tree"},
                 {"--node", "NODE", "only those in this task or composite"},
                 {"--longer-than", "SECONDS", "only those that began their task longer ago, in world time"},
                 {"--limit", "N", "only the first N; 100 by default"},
                 MOMENT_OPTIONS,
                 JSON_OPTION},
     .run = list_agents},
    {.name = "agent show",
     .operands = "WORLD ACTOR",
     .least_operands = 2,
     .most_operands = 2,
     .about = "show an agent's tree with its running path and verdicts, its keys and its cooldowns",
     .example = "copse agent show castle guard7",
     .options = {MOMENT_OPTIONS, JSON_OPTION},
     .run = show_agent},
    {.name = "agent watch",
     .operands = "WORLD ACTOR",
     .least_operands = 2,
     .most_operands = 2,
     .about = "follow an agent's decisions as it makes them",
     .example = "copse agent watch castle guard7 --count 20",
     .options = {{"--count", "N", "stop after so many"}, {"--json", NULL, "print a JSON object on each line"}},
     .run = watch_agent},
    {0},
};
