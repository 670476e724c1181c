/* Seeing what agents do, and why. */
#include "cli/output/agent.h"
#include "cli/client/connect.h"
#include "cli/output/table.h"

#include <stdio.h>

/* These are the daemon's limits. Checking them here makes a number that is too large a usage error. */
enum { MOST_LISTED = 100000, MOST_HISTORY = 10000 };

static int list_agents(const invocation *call)
{
    int64_t limit = 100;
    double longer_than = -1;
    if (!option_integer(call, "--limit", 0, MOST_LISTED, &limit) ||
        !option_number(call, "--longer-than", 0, 1e9, &longer_than))
        return EXIT_USAGE;
    return remote_show(call, "agent.list",
                       json_pack("{ss ss? ss? sf sI}", "world", call->operands[0], "tree", option_text(call, "--tree"),
                                 "node", option_text(call, "--node"), "longer_than", longer_than, "limit",
                                 (json_int_t)limit),
                       print_agents);
}

static int show_agent(const invocation *call)
{
    return remote_show(call, "agent.show", json_pack("{ss ss}", "world", call->operands[0], "actor", call->operands[1]),
                       print_agent);
}

static int ask_why(const invocation *call)
{
    return remote_show(call, "agent.why",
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

/* ---- history ---- */

static int show_history(const invocation *call)
{
    int64_t limit = MOST_HISTORY;
    if (!option_integer(call, "--limit", 1, MOST_HISTORY, &limit))
        return EXIT_USAGE;
    return remote_show(
        call, "agent.history",
        json_pack("{ss ss sI}", "world", call->operands[0], "actor", call->operands[1], "limit", (json_int_t)limit),
        print_history);
}

static void print_length(const json_t *result)
{
    if (member_integer(result, "length"))
        print_line("the world keeps each agent's last %lld decisions", member_integer(result, "length"));
    else
        print_line("the world keeps no history");
}

static int choose_history(const invocation *call)
{
    int64_t length;
    if (!operand_integer(call->operands[1], "N", 0, MOST_HISTORY, &length))
        return EXIT_USAGE;
    return remote_show(call, "world.history",
                       json_pack("{ss sI}", "world", call->operands[0], "length", (json_int_t)length), print_length);
}

const command agent_commands[] = {
    {.name = "agent why",
     .operands = "WORLD ACTOR [NODE]",
     .least_operands = 2,
     .most_operands = 3,
     .about = "say why an agent is not in a node, or in any branch of a higher priority",
     .example = "copse agent why castle guard7 Attack",
     .options = {JSON_OPTION},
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
                 JSON_OPTION},
     .run = list_agents},
    {.name = "agent show",
     .operands = "WORLD ACTOR",
     .least_operands = 2,
     .most_operands = 2,
     .about = "show an agent's tree with its running path and verdicts, its keys and its cooldowns",
     .example = "copse agent show castle guard7",
     .options = {JSON_OPTION},
     .run = show_agent},
    {.name = "agent watch",
     .operands = "WORLD ACTOR",
     .least_operands = 2,
     .most_operands = 2,
     .about = "follow an agent's decisions as it makes them",
     .example = "copse agent watch castle guard7 --count 20",
     .options = {{"--count", "N", "stop after so many"}, {"--json", NULL, "print a JSON object on each line"}},
     .run = watch_agent},
    {.name = "agent history",
     .operands = "WORLD ACTOR",
     .least_operands = 2,
     .most_operands = 2,
     .about = "print an agent's recent decisions, in a world that keeps them",
     .example = "copse agent history castle guard7 --limit 20",
     .options = {{"--limit", "N", "only the last N"}, JSON_OPTION},
     .run = show_history},
    {.name = "world history",
     .operands = "WORLD N",
     .least_operands = 2,
     .most_operands = 2,
     .about = "keep each agent's last N decisions; 0 keeps none",
     .example = "copse world history castle 64",
     .options = {JSON_OPTION},
     .run = choose_history},
    {0},
};
