/* Changing one agent. Each change is an input of the next tick. */
#include "cli/client/connect.h"
#include "cli/output/table.h"

static void print_queued(const json_t *result)
{
    print_line("%s is %s from the next tick", member_text(result, "key"), member_text(result, "queued"));
}

static int set_key(const invocation *call)
{
    bool clears = option_text(call, "--clear");
    if (clears == (call->operand_count == 4))
        return complain(EXIT_USAGE, "give either a VALUE or --clear");
    return remote_show(call, "agent.set",
                       json_pack("{ss ss ss so}", "world", call->operands[0], "actor", call->operands[1], "key",
                                 call->operands[2], "value", clears ? json_null() : json_string(call->operands[3])),
                       print_queued);
}

static int control(const invocation *call, const char *operation, void (*print)(const json_t *agent))
{
    json_t *arguments = json_pack("{ss ss ss*}", "world", call->operands[0], "actor", call->operands[1], "tree",
                                  option_text(call, "--tree"));
    return remote_show(call, operation, arguments, print);
}

static void print_coming(const json_t *agent, const char *change)
{
    const char *name = member_text(agent, "actor");
    print_line("%s%s %s in the next tick", *name ? "" : "actor ", *name ? name : member_text(agent, "actor_id"),
               change);
}

static void print_pause(const json_t *agent)
{
    print_coming(agent, "pauses");
}

static void print_resume(const json_t *agent)
{
    print_coming(agent, "resumes");
}

static void print_restart(const json_t *agent)
{
    print_coming(agent, "restarts");
}

static int pause_agent(const invocation *call)
{
    return control(call, "agent.pause", print_pause);
}

static int resume_agent(const invocation *call)
{
    return control(call, "agent.resume", print_resume);
}

static int restart_agent(const invocation *call)
{
    return control(call, "agent.restart", print_restart);
}

const command agent_control_commands[] = {
    {.name = "agent set",
     .operands = "WORLD ACTOR KEY [VALUE]",
     .least_operands = 3,
     .most_operands = 4,
     .about = "write a key in the next tick",
     .example = "copse agent set castle guard7 Post 300,0,120",
     .options = {{"--clear", NULL, "clear the key instead"}, JSON_OPTION},
     .run = set_key},
    {.name = "agent pause",
     .operands = "WORLD ACTOR",
     .least_operands = 2,
     .most_operands = 2,
     .about = "stop an agent's decisions and timers, from the next tick",
     .example = "copse agent pause castle guard7",
     .options = {JSON_OPTION},
     .run = pause_agent},
    {.name = "agent resume",
     .operands = "WORLD ACTOR",
     .least_operands = 2,
     .most_operands = 2,
     .about = "let a paused agent go on",
     .example = "copse agent resume castle guard7",
     .options = {JSON_OPTION},
     .run = resume_agent},
    {.name = "agent restart",
     .operands = "WORLD ACTOR",
     .least_operands = 2,
     .most_operands = 2,
     .about = "abort an agent's branch and start its tree again; keys and cooldowns stay",
     .example = "copse agent restart castle guard7 --tree sentry",
     .options = {{"--tree", "TREE", "start this tree instead"}, JSON_OPTION},
     .run = restart_agent},
    {0},
};
