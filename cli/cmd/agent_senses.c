/* Seeing what an agent senses, and how its queries choose. */
#include "cli/client/past.h"
#include "cli/output/json.h"
#include "cli/output/table.h"
#include "core/base/limits.h"

static void place_cell(table *rows, const json_t *item)
{
    const json_t *place = json_object_get(item, "place");
    table_cell(rows, "[%.7g, %.7g, %.7g]", number_rounded(json_array_get(place, 0)),
               number_rounded(json_array_get(place, 1)), number_rounded(json_array_get(place, 2)));
}

static void actor_cell(table *rows, const json_t *item)
{
    table_cell(rows, "%s", member_text(item, *member_text(item, "actor") ? "actor" : "actor_id"));
}

static void print_sense(const json_t *sense)
{
    const json_t *memory = json_object_get(sense, "memory");
    print_line("%s%s: range %g, half angle %g, hearing %g", member_text(sense, "name"),
               member_true(sense, "active") ? "" : " (not active)", member_number(sense, "range"),
               member_number(sense, "half_angle"), member_number(sense, "hearing"));
    if (*member_text(sense, "verdict"))
        print_line("%s", member_text(sense, "verdict"));
    if (!json_array_size(memory)) {
        print_line("it remembers nobody");
        return;
    }
    table rows = table_of((const char *const[]){"ACTOR", "SEEN", "CHOSEN", "PLACE", ">AGE", ">THREAT", NULL});
    for (size_t i = 0; i < json_array_size(memory); i++) {
        const json_t *each = json_array_get(memory, i);
        actor_cell(&rows, each);
        table_cell(&rows, "%s", member_true(each, "seen") ? "yes" : "no");
        table_cell(&rows, "%s", member_true(each, "chosen") ? "yes" : "no");
        place_cell(&rows, each);
        table_duration(&rows, member_number(each, "seconds"));
        table_cell(&rows, "%g", member_number(each, "threat"));
    }
    table_print(&rows);
}

static void print_senses(const json_t *result)
{
    const json_t *senses = json_object_get(result, "senses");
    for (size_t i = 0; i < json_array_size(senses); i++)
        print_sense(json_array_get(senses, i));
    if (!json_array_size(senses))
        print_line("tree %s has no sense service", member_text(result, "tree"));
}

static int show_senses(const invocation *call)
{
    return remote_show_moment(call, "agent.senses",
                              json_pack("{ss ss ss?}", "world", call->operands[0], "actor", call->operands[1], "other",
                                        call->operand_count > 2 ? call->operands[2] : NULL),
                              print_senses);
}

static void add_item(table *rows, const json_t *item, const json_t *tests)
{
    const json_t *dropped_by = json_object_get(item, "dropped_by");
    if (json_object_get(item, "actor_id"))
        actor_cell(rows, item);
    else
        place_cell(rows, item);
    for (size_t i = 0; i < json_array_size(tests) && i < LIMIT_QUERY_TESTS; i++) {
        const json_t *value = json_array_get(json_object_get(item, "values"), i);
        if (json_is_number(value))
            table_cell(rows, "%.7g", number_rounded(value));
        else
            table_cell(rows, "%s", json_is_boolean(value) ? (json_is_true(value) ? "yes" : "no") : "");
    }
    if (json_is_integer(dropped_by)) {
        size_t test = (size_t)json_integer_value(dropped_by);
        table_cell(rows, "%s", "");
        table_cell(rows, "dropped by test %zu, %s", test + 1, json_string_value(json_array_get(tests, test)));
    } else {
        table_cell(rows, "%.3f", member_number(item, "score"));
        table_cell(rows, "%s", member_true(item, "picked") ? "picked" : "kept");
    }
}

static void print_option(const json_t *option, bool is_first)
{
    const json_t *items = json_object_get(option, "items"), *tests = json_object_get(option, "tests");
    const char *obstacle = member_text(option, "obstacle");
    print_line("%s: %s gives %zu item%s%s%s", is_first ? member_text(option, "node") : "otherwise",
               member_text(option, "generator"), json_array_size(items), plural((long long)json_array_size(items)),
               *obstacle ? ": " : "", obstacle);
    if (!json_array_size(items))
        return;
    const char *headings[LIMIT_QUERY_TESTS + 4] = {"ITEM"};
    size_t count = 1;
    for (size_t i = 0; i < json_array_size(tests) && i < LIMIT_QUERY_TESTS; i++)
        headings[count++] = json_string_value(json_array_get(tests, i));
    headings[count++] = ">SCORE";
    headings[count] = "RESULT";
    table rows = table_of(headings);
    for (size_t i = 0; i < json_array_size(items); i++)
        add_item(&rows, json_array_get(items, i), tests);
    table_print(&rows);
}

static void print_query(const json_t *result)
{
    const json_t *options = json_object_get(result, "options");
    for (size_t i = 0; i < json_array_size(options); i++)
        print_option(json_array_get(options, i), !i);
}

static int show_query(const invocation *call)
{
    return remote_show_moment(call, "agent.query",
                              json_pack("{ss ss ss}", "world", call->operands[0], "actor", call->operands[1], "node",
                                        call->operand_count > 2 ? call->operands[2] : ""),
                              print_query);
}

const command agent_senses_commands[] = {
    {.name = "agent senses",
     .operands = "WORLD ACTOR [OTHER]",
     .least_operands = 2,
     .most_operands = 3,
     .about = "list whom an agent remembers, and say why it does or does not see another actor",
     .example = "copse agent senses castle guard7 thief",
     .options = {MOMENT_OPTIONS, JSON_OPTION},
     .run = show_senses},
    {.name = "agent query",
     .operands = "WORLD ACTOR [NODE]",
     .least_operands = 2,
     .most_operands = 3,
     .about = "list a query's items with each test's value, their scores, and what dropped them",
     .example = "copse agent query castle guard7 FindCover",
     .options = {MOMENT_OPTIONS, JSON_OPTION},
     .run = show_query},
    {0},
};
