/* copse cooldown: the tag cooldowns of a world, loaded or not. */
#include "cli/client/connect.h"
#include "cli/output/table.h"
#include "core/base/limits.h"

static void print_own(const json_t *cooldowns)
{
    table rows = table_of((const char *const[]){">ID", "ACTOR", "TAG", ">SECONDS", NULL});
    size_t i;
    const json_t *each;
    json_array_foreach (cooldowns, i, each) {
        table_cell(&rows, "%s", member_text(each, "actor_id"));
        table_cell(&rows, "%s", member_text(each, "actor"));
        table_cell(&rows, "%s", member_text(each, "tag"));
        table_cell(&rows, "%.3f", member_number(each, "seconds"));
    }
    table_print(&rows);
}

static void print_shared(const json_t *cooldowns)
{
    table rows = table_of((const char *const[]){"SCOPE", "GROUP", "TAG", ">SECONDS", NULL});
    size_t i;
    const json_t *each;
    json_array_foreach (cooldowns, i, each) {
        for (const char *const *field = (const char *const[]){"scope", "group", "tag", NULL}; *field; field++)
            table_cell(&rows, "%s", member_text(each, *field));
        table_cell(&rows, "%.3f", member_number(each, "seconds"));
    }
    table_print(&rows);
}

static void print_cooldowns(const json_t *reply)
{
    const json_t *own = json_object_get(reply, "cooldowns"), *shared = json_object_get(reply, "shared");
    if (json_array_size(own) || !json_array_size(shared))
        print_own(own);
    if (json_array_size(own) && json_array_size(shared))
        print_line("%s", "");
    if (json_array_size(shared))
        print_shared(shared);
}

/* The arguments that name the world, the cooldown's owner and its tag, if that is given. An option for a shared one
 * takes the place of ACTOR, so this also finds the operands after that, of which there must be from `least` to `most`.
 * NULL for bad usage. */
static json_t *owner_arguments(const invocation *call, int least, int most, char ***rest)
{
    const char *group = option_text(call, "--group");
    bool whole_world = option_text(call, "--whole-world");
    int before = group || whole_world ? 1 : 2, after = call->operand_count - before;
    if ((group && whole_world) || after < least || after > most) {
        complain(EXIT_USAGE, "usage: copse %s %s, or with one of --group and --whole-world in the place of ACTOR",
                 call->command->name, call->command->operands);
        return NULL;
    }
    *rest = call->operands + before;
    json_t *arguments =
        json_pack("{ss ss* ss* ss* so*}", "world", call->operands[0], "actor", before == 2 ? call->operands[1] : NULL,
                  "group", group, "tag", after > 0 ? **rest : NULL, "whole_world", whole_world ? json_true() : NULL);
    if (!arguments)
        complain(EXIT_USAGE, "an argument is not UTF-8");
    return arguments;
}

static int list_cooldowns(const invocation *call)
{
    char **rest;
    json_t *arguments = owner_arguments(call, -1, 0, &rest);
    return arguments ? remote_show(call, "cooldown.list", arguments, print_cooldowns) : EXIT_USAGE;
}

static int set_cooldown(const invocation *call)
{
    char **rest;
    double seconds;
    json_t *arguments = owner_arguments(call, 2, 2, &rest);
    if (!arguments ||
        !operand_number(rest[1], "SECONDS", 0, (double)LIMIT_DURATION_MICROS / MICROS_PER_SECOND, &seconds)) {
        json_decref(arguments);
        return EXIT_USAGE;
    }
    json_object_set_new(arguments, "seconds", json_real(seconds));
    return remote_show(call, "cooldown.set", arguments, NULL);
}

static void print_cleared(const json_t *reply)
{
    long long cleared = member_integer(reply, "cleared");
    print_line("cleared %lld cooldown%s", cleared, plural(cleared));
}

static int clear_cooldowns(const invocation *call)
{
    char **rest;
    json_t *arguments = owner_arguments(call, 0, 1, &rest);
    return arguments ? remote_show(call, "cooldown.clear", arguments, print_cleared) : EXIT_USAGE;
}

#define OWNER_OPTIONS                                                                                                  \
    {"--group", "NAME", "that group's, in the place of ACTOR"},                                                        \
    {                                                                                                                  \
        "--whole-world", NULL, "the world's, in the place of ACTOR"                                                    \
    }

const command cooldown_commands[] = {
    {.name = "cooldown list",
     .operands = "WORLD [ACTOR]",
     .least_operands = 1,
     .most_operands = 2,
     .about = "list the tag cooldowns that are running, with the seconds left",
     .example = "copse cooldown list arena dragon",
     .options = {OWNER_OPTIONS, JSON_OPTION},
     .run = list_cooldowns},
    {.name = "cooldown set",
     .operands = "WORLD ACTOR TAG SECONDS",
     .least_operands = 3,
     .most_operands = 4,
     .about = "make a tag cooldown end that many seconds of world time from now",
     .example = "copse cooldown set arena dragon Ability.Breath 3600",
     .options = {OWNER_OPTIONS, JSON_OPTION},
     .run = set_cooldown},
    {.name = "cooldown clear",
     .operands = "WORLD ACTOR [TAG]",
     .least_operands = 1,
     .most_operands = 3,
     .about = "end one tag cooldown of an actor, a group or the world, or all of them",
     .example = "copse cooldown clear arena dragon Ability.Breath",
     .options = {OWNER_OPTIONS, JSON_OPTION},
     .run = clear_cooldowns},
    {0},
};
