#include "cli/output/agent.h"

#include "cli/command.h"
#include "cli/output/json.h"
#include "cli/output/table.h"
#include "core/base/text.h"
#include "core/tree/types/node_table.h"

#include <math.h>
#include <stdio.h>

static bool member_is(const json_t *object, const char *key, const char *text)
{
    return strcmp(member_text(object, key), text) == 0;
}

static void print_and_free(buffer *line)
{
    print_line("%s", buffer_text(line));
    buffer_free(line);
}

/* Such as "bob (id 7), tree guard: in Patrol for 2.5 s". */
static void put_state(buffer *out, const json_t *agent)
{
    const char *name = member_text(agent, "actor"), *task = member_text(agent, "task");
    buffer_printf(out, *name ? "%s (id %s)" : "%sactor %s", name, member_text(agent, "actor_id"));
    buffer_printf(out, ", tree %s: ", member_text(agent, "tree"));
    if (member_is(agent, "status", "running"))
        buffer_printf(out, "in %s for %.1f s", task, member_number(agent, "seconds"));
    else if (member_is(agent, "status", "aborting"))
        buffer_printf(out, "aborting %s", task);
    else if (member_is(agent, "status", "between_tasks"))
        buffer_printf(out, "between tasks%s%s", *task ? ", after " : "", task);
    else
        buffer_printf(out, "%s%s%s", member_text(agent, "status"), *task ? " in " : "", task);
}

static void print_heading(const json_t *agent)
{
    buffer line = {0};
    put_state(&line, agent);
    buffer_printf(&line, " (tick %lld)", member_integer(agent, "tick"));
    print_and_free(&line);
}

/* ---- list ---- */

void print_agents(const json_t *reply)
{
    const json_t *agents = json_object_get(reply, "agents");
    table rows = table_of((const char *const[]){">ID", "NAME", "TREE", "TASK", "STATUS", ">FOR", NULL});
    for (size_t i = 0; i < json_array_size(agents); i++) {
        const json_t *agent = json_array_get(agents, i);
        for (const char *const *key = (const char *const[]){"actor_id", "actor", "tree", "task", "status", NULL}; *key;
             key++)
            table_cell(&rows, "%s", member_text(agent, *key));
        table_duration(&rows, member_number(agent, "seconds"));
    }
    table_print(&rows);
    fflush(stdout);
    if (member_integer(reply, "matched") > (long long)json_array_size(agents))
        complain(EXIT_DONE, "these are the first %zu of %lld; --limit shows more", json_array_size(agents),
                 member_integer(reply, "matched"));
}

/* ---- why ---- */

enum { WHY_COLUMNS = 80, REASON_INDENT = 2, CLAUSE_INDENT = 4, OVERFLOW_INDENT = 6 };

/* Breaks only at spaces, so a word that is too long stays whole. No character takes more columns than bytes. */
static void print_wrapped(int indent, span text)
{
    for (; text.size; indent = OVERFLOW_INDENT) {
        size_t room = (size_t)(WHY_COLUMNS - indent);
        const char *space = text.size > room ? memrchr(text.bytes, ' ', room + 1) : NULL;
        if (!space && text.size > room)
            space = memchr(text.bytes, ' ', text.size);
        size_t length = space ? (size_t)(space - text.bytes) : text.size, taken = length + (space != NULL);
        print_line("%*s%.*s", indent, "", (int)length, text.bytes);
        text = (span){text.bytes + taken, text.size - taken};
    }
}

/* The semicolon that ends the first clause, or NULL. One inside a quoted value ends none. */
static const char *clause_end(const char *text)
{
    for (bool quoted = false; *text; text++) {
        if (quoted && text[0] == '\\' && text[1])
            text++;
        else if (*text == '"')
            quoted = !quoted;
        else if (!quoted && text[0] == ';' && text[1] == ' ')
            return text;
    }
    return NULL;
}

/* A reason that is too long for one line gets a line for each clause, such as each actor that a sense describes. */
static void print_reason(const json_t *reason)
{
    buffer whole = {0};
    if (!member_is(reason, "kind", "agent")) {
        text_put_printable(&whole, span_of(member_text(reason, "path")));
        buffer_printf(&whole, ": ");
    }
    text_put_printable(&whole, span_of(member_text(reason, "text")));
    const char *rest = buffer_text(&whole);
    bool fits = REASON_INDENT + whole.size <= WHY_COLUMNS;
    int indent = REASON_INDENT;
    for (const char *end; !fits && (end = clause_end(rest)); rest = end + 2, indent = CLAUSE_INDENT)
        print_wrapped(indent, (span){rest, (size_t)(end + 1 - rest)});
    print_wrapped(indent, span_of(rest));
    buffer_free(&whole);
}

void print_why(const json_t *reply)
{
    const json_t *reasons = json_object_get(reply, "reasons");
    print_heading(reply);
    for (size_t i = 0; i < json_array_size(reasons); i++)
        print_reason(json_array_get(reasons, i));
    if (!json_array_size(reasons))
        print_line("  no branch has a higher priority");
}

/* ---- show ---- */

static void put_node(buffer *out, const json_t *line)
{
    const char *name = member_text(line, "name"), *text = member_text(line, "text");
    buffer_printf(out, "%s", name);
    if (!member_is(line, "type", name))
        buffer_printf(out, " (%s)", member_text(line, "type"));
    buffer_printf(out, "%s%s", *text ? ": " : "", text);
}

/* Whether the decorator may depend on an answer of the game, so that the daemon cannot always give its verdict. */
static bool may_ask_game(const json_t *line)
{
    const node_type *type = node_type_find(ROLE_DECORATOR, span_of(member_text(line, "type")));
    return node_type_has_handler(type) || (type && type->takes_operands);
}

static void put_attachment(buffer *out, const json_t *line)
{
    const json_t *verdict = json_object_get(line, "verdict");
    const char *label = member_is(line, "role", "service") ? "service"
                        : json_is_boolean(verdict)         ? (json_is_true(verdict) ? "true" : "false")
                        : may_ask_game(line)               ? "unknown"
                                                           : "-";
    buffer_printf(out, "| [%s] %s", label, member_text(line, "text"));
    if (!member_is(line, "aborts", "none"))
        buffer_printf(out, " (aborts: %s%s)", member_text(line, "aborts"),
                      member_true(line, "active") ? ", observing" : "");
}

static void print_outline(const json_t *lines)
{
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        bool is_node = member_is(line, "role", "composite") || member_is(line, "role", "task");
        buffer text = {0};
        buffer_printf(&text, "%c %*s", is_node && member_true(line, "active") ? '>' : ' ',
                      2 * (int)member_integer(line, "depth"), "");
        (is_node ? put_node : put_attachment)(&text, line);
        print_and_free(&text);
    }
}

static void print_keys(const json_t *keys)
{
    table rows = table_of((const char *const[]){"KEY", "TYPE", "VALUE", NULL});
    for (size_t i = 0; i < json_array_size(keys); i++) {
        const json_t *key = json_array_get(keys, i);
        const char *queued = member_text(key, "queued");
        table_cell(&rows, "%s", member_text(key, "name"));
        const char *scope = member_text(key, "shared");
        table_cell(&rows, "%s%s%s", member_text(key, "type"), *scope ? ", shared by the " : "", scope);
        table_cell(&rows, *queued ? "%s (%s from the next tick)" : "%s%s", member_text(key, "text"), queued);
    }
    putchar('\n');
    table_print(&rows);
}

static void add_cooldowns(table *rows, const json_t *cooldowns)
{
    for (size_t i = 0; i < json_array_size(cooldowns); i++) {
        const json_t *each = json_array_get(cooldowns, i);
        const char *scope = member_text(each, "scope");
        table_cell(rows, "%s%s%s", member_text(each, "tag"), *scope ? ", shared by the " : "", scope);
        table_duration(rows, member_number(each, "seconds"));
    }
}

static void print_cooldowns(const json_t *own, const json_t *shared)
{
    if (!json_array_size(own) && !json_array_size(shared))
        return;
    table rows = table_of((const char *const[]){"COOLDOWN", ">LEFT", NULL});
    add_cooldowns(&rows, own);
    add_cooldowns(&rows, shared);
    putchar('\n');
    table_print(&rows);
}

static void put_vector(buffer *out, const char *label, const json_t *vector)
{
    buffer_printf(out, "%s [", label);
    for (size_t i = 0; i < 3; i++)
        buffer_printf(out, "%.7g%s", number_rounded(json_array_get(vector, i)), i < 2 ? ", " : "]");
}

void print_agent(const json_t *reply)
{
    print_heading(reply);
    buffer place = {0};
    put_vector(&place, "at", json_object_get(reply, "position"));
    put_vector(&place, ", facing", json_object_get(reply, "forward"));
    if (*member_text(reply, "group"))
        buffer_printf(&place, ", in group %s", member_text(reply, "group"));
    const char *motion = member_text(reply, "motion");
    if (*motion && strcmp(motion, "game") != 0)
        buffer_printf(&place, ", motion %s, speed %g", motion, member_number(reply, "speed"));
    if (member_integer(reply, "pace") > 1)
        buffer_printf(&place, ", pace %lld", member_integer(reply, "pace"));
    print_and_free(&place);
    putchar('\n');
    print_outline(json_object_get(reply, "outline"));
    print_keys(json_object_get(reply, "keys"));
    print_cooldowns(json_object_get(reply, "cooldowns"), json_object_get(reply, "shared_cooldowns"));
}

/* ---- watch and history ---- */

void print_decision(const json_t *item)
{
    const char *kind = member_text(item, "kind");
    if (!json_object_get(item, "tick")) {
        print_line("-- %s: %s", kind, member_text(item, "text"));
        return;
    }
    char day[TIME_TEXT_BYTES];
    double at = member_number(item, "at");
    buffer line = {0};
    buffer_printf(&line, "%s.%03d  tick %-6lld %-7s  %s", time_text(at, day), (int)(1000 * (at - floor(at))),
                  member_integer(item, "tick"), kind, member_text(item, "text"));
    if (*member_text(item, "by"))
        buffer_printf(&line, " (by %s)", member_text(item, "by"));
    if (strcmp(kind, "state") == 0)
        put_state(&line, item);
    print_and_free(&line);
}
