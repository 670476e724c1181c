/* copse cooldown: the tag cooldowns of a world, loaded or not. */
#include "cli/client/connect.h"
#include "cli/output/table.h"
#include "core/base/limits.h"

static void print_cooldowns(const json_t *reply)
{
    static const char *const headings[] = {">ID", "ACTOR", "TAG", ">SECONDS", NULL};
    table rows = table_of(headings);
    size_t i;
    const json_t *each;
    json_array_foreach (json_object_get(reply, "cooldowns"), i, each) {
        table_cell(&rows, "%s", member_text(each, "actor_id"));
        table_cell(&rows, "%s", member_text(each, "actor"));
        table_cell(&rows, "%s", member_text(each, "tag"));
        table_cell(&rows, "%.3f", member_number(each, "seconds"));
    }
    table_print(&rows);
}

static int list_cooldowns(const invocation *call)
{
    json_t *arguments = json_pack("{ss ss*}", "world", call->operands[0], "actor", call->operands[1]);
    return remote_show(call, "cooldown.list", arguments, print_cooldowns);
}

static int set_cooldown(const invocation *call)
{
    char **operands = call->operands;
    double seconds;
    if (!operand_number(operands[3], "SECONDS", 0, (double)LIMIT_DURATION_MICROS / MICROS_PER_SECOND, &seconds))
        return EXIT_USAGE;
    json_t *arguments =
        json_pack("{ss ss ss sf}", "world", operands[0], "actor", operands[1], "tag", operands[2], "seconds", seconds);
    return remote_show(call, "cooldown.set", arguments, NULL);
}

static void print_cleared(const json_t *reply)
{
    long long cleared = member_integer(reply, "cleared");
    print_line("cleared %lld cooldown%s", cleared, plural(cleared));
}

static int clear_cooldowns(const invocation *call)
{
    json_t *arguments =
        json_pack("{ss ss ss*}", "world", call->operands[0], "actor", call->operands[1], "tag", call->operands[2]);
    return remote_show(call, "cooldown.clear", arguments, print_cleared);
}

const command cooldown_commands[] = {
    {.name = "cooldown list",
     .operands = "WORLD [ACTOR]",
     .least_operands = 1,
     .most_operands = 2,
     .about = "list the tag cooldowns that are running, with the seconds left",
     .example = "copse cooldown list arena dragon",
     .options = {JSON_OPTION},
     .run = list_cooldowns},
    {.name = "cooldown set",
     .operands = "WORLD ACTOR TAG SECONDS",
     .least_operands = 4,
     .most_operands = 4,
     .about = "make a tag cooldown end that many seconds of world time from now",
     .example = "copse cooldown set arena dragon Ability.Breath 3600",
     .options = {JSON_OPTION},
     .run = set_cooldown},
    {.name = "cooldown clear",
     .operands = "WORLD ACTOR [TAG]",
     .least_operands = 2,
     .most_operands = 3,
     .about = "end one tag cooldown of an actor, or all of them",
     .example = "copse cooldown clear arena dragon Ability.Breath",
     .options = {JSON_OPTION},
     .run = clear_cooldowns},
    {0},
};
