#include "cli/scenario/read/checks.h"

#include "cli/scenario/read/spelling.h"
#include "core/base/text.h"

#include <stdio.h>

static void check_shown_key(scenario_reader *in, const doc_value *name)
{
    spelling near = {.wrong = name->text};
    ARRAY_EACH (tree, in->scenario->trees) {
        if (tree_find_key(*tree, span_of(name->text)) != KEY_NONE)
            return;
        for (uint32_t i = 0; i < (*tree)->key_count; i++)
            spelling_offer(&near, (*tree)->keys[i].name);
    }
    if (!in->lacks_trees)
        doc_unknown(name, "key", near.best, in->found);
}

static void read_shown_keys(scenario_reader *in, const doc_value *value)
{
    const doc_value *list = doc_list(value, in->found);
    text_list *keys = &in->scenario->shown_keys;
    keys->items = scenario_alloc_items(in, list, 0, sizeof(const char *));
    DOC_EACH (each, list) {
        if (!keys->items || !doc_name(each, &keys->items[keys->count], in->found))
            continue;
        check_shown_key(in, each);
        keys->count++;
    }
}

static void check_agent(scenario_reader *in, const doc_value *line, const char *agent)
{
    spelling near = {.wrong = agent};
    ARRAY_EACH (each, in->scenario->agents) {
        if (strcmp(each->name, agent) == 0)
            return;
        spelling_offer(&near, each->name);
    }
    doc_value shown = *line;
    shown.text = agent;
    doc_unknown(&shown, "agent", near.best, in->found);
}

static void check_key_is_shown(scenario_reader *in, const doc_value *line, const char *key)
{
    ARRAY_EACH (each, in->scenario->shown_keys)
        if (!*key || strcmp(*each, key) == 0)
            return;
    doc_fail(line, in->found, "the trace has no such line unless 'show_keys' lists the key%s%s", *key ? " " : "", key);
}

static void check_event(scenario_reader *in, const doc_value *line, const char *event)
{
    event_mask named = {0}, ignored = in->scenario->ignored;
    scenario_read_event(in, line, span_of(event), &named);
    if ((named.forms[0] & ignored.forms[0]) || (named.forms[1] & ignored.forms[1]))
        doc_fail(line, in->found, "the trace has no such line, since 'ignore' lists %s", event);
    else if ((named.forms[0] || named.forms[1]) && strpbrk(event, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
        doc_fail(line, in->found, "the trace spells '%s' in lower case", event);
}

/* A `never` whose line no trace can have could not fail. */
static void check_words(scenario_reader *in, const doc_value *line, bool forbids)
{
    char words[3][LIMIT_NAME_BYTES + 1];
    const char *rest = line->text, *event = words[1], *name = words[2];
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        rest += strspn(rest, " ");
        size_t length = strcspn(rest, " ");
        snprintf(words[i], sizeof words[i], "%.*s", (int)length, rest);
        rest += length;
    }
    check_agent(in, line, words[0]);
    if (strcmp(event, "key") == 0) {
        check_key_is_shown(in, line, name);
    } else if (*event) {
        check_event(in, line, event);
        check_spelling(in, TREE_NAME_NODE, forbids && *name ? name : NULL, line->place);
    }
}

static requirement read_requirement(scenario_reader *in, const doc_value *entry)
{
    static const char *const fields[] = {"line", "never", "by", "after", NULL};
    requirement read = {.by = MOST_TICKS, .place = entry->place};
    if (!scenario_check_fields(in, entry, fields))
        return read;
    const doc_value *line = optional_member(entry, "line"), *never = optional_member(entry, "never");
    read.forbids = never;
    if (!line == !never)
        doc_fail(entry, in->found, "a requirement has either 'line' or 'never'");
    else if (doc_text(line ? line : never, &read.words, in->found))
        check_words(in, line ? line : never, read.forbids);
    doc_integer(doc_get(entry, "after"), 0, MOST_TICKS - 1, &read.after, in->found);
    doc_integer(doc_get(entry, "by"), read.after + 1, MOST_TICKS, &read.by, in->found);
    return read;
}

static void read_requirements(scenario_reader *in, const doc_value *value)
{
    struct scenario *scenario = in->scenario;
    const doc_value *list = doc_list(value, in->found);
    scenario->requirements.items = scenario_alloc_items(in, list, 0, sizeof(requirement));
    DOC_EACH (each, list)
        if (scenario->requirements.items)
            scenario->requirements.items[scenario->requirements.count++] = read_requirement(in, each);
}

static void read_expectation(scenario_reader *in, const doc_value *value)
{
    const doc_value *list = doc_list(value, in->found);
    const char *line;
    DOC_EACH (each, list)
        doc_text(each, &line, in->found);
    in->scenario->expect = value;
}

void read_checks(scenario_reader *in, const doc_value *root)
{
    read_shown_keys(in, doc_get(root, "show_keys"));
    read_requirements(in, doc_get(root, "require"));
    read_expectation(in, doc_get(root, "expect"));
}
