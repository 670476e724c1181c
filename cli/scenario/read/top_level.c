#include "cli/scenario/read/top_level.h"

#include "cli/scenario/read/actors.h"
#include "cli/scenario/read/checks.h"
#include "cli/scenario/read/common.h"
#include "cli/scenario/read/inputs.h"
#include "cli/scenario/read/spelling.h"

#include "core/base/text.h"
#include "core/tree/node_params.h"
#include "core/tree/tree_set_check.h"
#include "schema/doc/tree_reader.h"

#include <stdio.h>

static tree_def *read_tree(scenario_reader *in, const doc_value *value)
{
    if (value->kind != DOC_SCALAR)
        return tree_read(value, in->found);
    const char *path = scenario_path(in->scenario, value->text);
    if (!path)
        doc_fail(value, in->found, "out of memory");
    return path ? tree_read_file(path, in->found) : NULL;
}

static void read_trees(scenario_reader *in, const doc_value *value)
{
    struct scenario *scenario = in->scenario;
    const doc_value *list = doc_list(value, in->found);
    scenario->trees.items = scenario_alloc_items(in, list, 0, sizeof(tree_def *));
    in->lacks_trees = !scenario->trees.items || (!list && (!value || value->kind != DOC_NULL));
    if (in->lacks_trees)
        return;
    DOC_EACH (each, list) {
        tree_def *tree = read_tree(in, each);
        if (tree)
            scenario->trees.items[scenario->trees.count++] = tree;
        in->lacks_trees |= !tree;
    }
    if (!in->lacks_trees)
        tree_set_check((tree_set){(const tree_def *const *)scenario->trees.items, scenario->trees.count}, in->found);
}

static void read_classes(scenario_reader *in, const doc_value *value)
{
    const doc_value *members = doc_map(value, in->found);
    pair_list *classes = &in->scenario->classes;
    name_table children = {0};
    classes->items = scenario_alloc_items(in, members, 0, sizeof(name_pair));
    DOC_EACH (each, members) {
        doc_value child = doc_key(each);
        name_pair pair = {.name = each->key};
        if (!classes->items || !doc_name(each, &pair.value, in->found) || !pair.value)
            continue;
        /* The classes that were accepted so far have no cycle, so this loop ends. */
        const char *top = pair.value;
        for (name_id above; (above = names_find(&children, span_of(top)));)
            top = classes->items[above - 1].value;
        if (strcmp(top, pair.name) == 0)
            doc_fail(each, in->found, "class '%s' would descend from itself", pair.name);
        else if (scenario_intern_name(in, &children, &child))
            classes->items[classes->count++] = pair;
    }
    names_free(&children);
}

static void read_ignored(scenario_reader *in, const doc_value *value)
{
    const doc_value *list = doc_list(value, in->found);
    const char *name = "";
    DOC_EACH (each, list)
        if (doc_name(each, &name, in->found))
            scenario_read_event(in, each, span_of(name), &in->scenario->ignored);
}

static void read_when(scenario_reader *in, const doc_value *value, reaction *rule)
{
    const char *text = NULL;
    if (!doc_text(value, &text, in->found) || !text)
        return;
    span event = {text, strcspn(text, " ")};
    rule->name = text + event.size + strspn(text + event.size, " ");
    if (!event.size || !*rule->name || strchr(rule->name, ' '))
        doc_fail(value, in->found, "expected an event and a name, such as 'tick Scan'");
    else
        scenario_read_event(in, value, event, &rule->event);
    if (*rule->name)
        check_spelling(in, TREE_NAME_NODE, rule->name, value->place);
}

/* Checks a list's item that has required fields, and so cannot be null. */
static bool is_entry(scenario_reader *in, const doc_value *value, const char *const *fields)
{
    if (value->kind == DOC_NULL)
        return doc_fail(value, in->found, "this entry is empty");
    return scenario_check_fields(in, value, fields);
}

static void note_immediate(const node_def *node, const node_def *parent, void *found)
{
    (void)parent;
    *(bool *)found |= node_flag(node, "immediate");
}

static void read_reactions(scenario_reader *in, const doc_value *value)
{
    static const char *const fields[] = {"when", "after", INPUT_FIELDS, NULL};
    struct scenario *scenario = in->scenario;
    const doc_value *list = doc_list(value, in->found);
    scenario_each_node(scenario, note_immediate, &scenario->has_immediate_service);
    scenario->reactions.items = scenario_alloc_items(in, list, 0, sizeof(reaction));
    DOC_EACH (each, list) {
        if (!scenario->reactions.items || !is_entry(in, each, fields))
            continue;
        reaction rule = {.inputs = read_inputs(in, each, SOME_AGENT)};
        read_when(in, doc_require(each, "when", in->found), &rule);
        doc_integer(doc_get(each, "after"), !scenario->has_immediate_service, MOST_TICKS, &rule.after, in->found);
        rule.at_once = !rule.after;
        rule.after += rule.at_once;
        scenario->reactions.items[scenario->reactions.count++] = rule;
    }
}

/* Returns SOME_AGENT for a wrong name, so that the entry's keys are still checked. */
static uint32_t read_recipient(scenario_reader *in, const doc_value *value)
{
    const char *name = NULL;
    if (!doc_name(value, &name, in->found))
        return SOME_AGENT;
    if (!name)
        return EVERY_AGENT;
    spelling near = {.wrong = name};
    for (uint32_t i = 0; i < in->scenario->agents.count; i++)
        if (strcmp(in->scenario->agents.items[i].name, name) == 0)
            return i;
    ARRAY_EACH (each, in->scenario->agents)
        spelling_offer(&near, each->name);
    doc_unknown(value, "agent", near.best, in->found);
    return SOME_AGENT;
}

static int by_tick(const void *left, const void *right)
{
    const script_entry *a = left, *b = right;
    if (a->tick != b->tick)
        return a->tick < b->tick ? -1 : 1;
    return (a->source > b->source) - (a->source < b->source);
}

static void read_script(scenario_reader *in, const doc_value *value)
{
    static const char *const fields[] = {"tick", "agent", "actors", INPUT_FIELDS, NULL};
    struct scenario *scenario = in->scenario;
    const doc_value *list = doc_list(value, in->found);
    scenario->script.items = scenario_alloc_items(in, list, 0, sizeof(script_entry));
    if (!scenario->script.items)
        return;
    DOC_EACH (each, list) {
        if (!is_entry(in, each, fields))
            continue;
        script_entry entry = {.agent = read_recipient(in, optional_member(each, "agent")), .source = each};
        doc_integer(doc_require(each, "tick", in->found), 1, MOST_TICKS, &entry.tick, in->found);
        scenario->script.items[scenario->script.count++] = entry;
    }
    qsort(scenario->script.items, scenario->script.count, sizeof(script_entry), by_tick);
    read_actor_changes(in);
    ARRAY_EACH (entry, scenario->script)
        entry->inputs = read_inputs(in, entry->source, entry->agent);
}

static const doc_value *read_path(scenario_reader *in, const doc_value *value)
{
    const char *text;
    return doc_text(value, &text, in->found) ? value : NULL;
}

static void read_settings(scenario_reader *in, const doc_value *root)
{
    struct scenario *scenario = in->scenario;
    int up = UP_Z, unit = UNIT_CM;
    doc_text(doc_require(root, "scenario", in->found), &scenario->name, in->found);
    doc_choice(doc_get(root, "up"), up_axis_names, &up, in->found);
    doc_choice(doc_get(root, "unit"), length_unit_names, &unit, in->found);
    int origin = 0;
    doc_choice(doc_get(root, "origin"), (const char *const[]){"feet", "centre", NULL}, &origin, in->found);
    scenario->positions_are_centres = origin;
    scenario->up = (up_axis)up;
    scenario->unit = (length_unit)unit;
    scenario->dt_micros = MICROS_PER_SECOND / 10;
    if (doc_seconds(doc_get(root, "dt"), &scenario->dt_micros, in->found) && !scenario->dt_micros)
        doc_fail(doc_get(root, "dt"), in->found, "a tick lasts at least a microsecond");
    doc_integer(doc_require(root, "ticks", in->found), 1, MOST_TICKS, &scenario->ticks, in->found);
    scenario->nav = read_path(in, optional_member(root, "nav"));
    scenario->nav_settings = read_path(in, optional_member(root, "nav_settings"));
    if (scenario->nav_settings && !optional_member(root, "nav"))
        doc_fail(scenario->nav_settings, in->found, "there is no 'nav' to bake");
}

static void read_blackboards(scenario_reader *in, const doc_value *agents)
{
    for (uint32_t i = 0; i < in->scenario->agents.count; i++)
        in->scenario->agents.items[i].blackboard = read_writes(in, doc_get(&agents->items[i], "blackboard"), i);
}

static bool read_root(struct scenario *scenario, report *found)
{
    static const char *const fields[] = {"scenario", "about",        "source",  "rules",      "trees",     "classes",
                                         "nav",      "nav_settings", "up",      "unit",       "dt",        "ticks",
                                         "actors",   "agents",       "actions", "conditions", "reactions", "script",
                                         "ignore",   "show_keys",    "require", "expect",     "origin",    NULL};
    const doc_value *root = &scenario->source.root;
    if (root->kind != DOC_MAP)
        return doc_fail(root, found, "a scenario is a map with 'scenario', 'trees', 'ticks' and 'agents'");
    if (doc_get(root, "tree") && !doc_get(root, "scenario"))
        return doc_fail(root, found, "this is a tree, not a scenario; list it in a scenario's 'trees'");
    uint32_t errors = found->errors;
    scenario_reader in = {.scenario = scenario, .found = found};
    doc_check_fields(root, fields, found);
    read_settings(&in, root);
    read_trees(&in, doc_require(root, "trees", found));
    collect_tree_names(&in);
    read_classes(&in, doc_get(root, "classes"));
    read_actors_and_agents(&in, root);
    read_script(&in, doc_get(root, "script"));
    read_blackboards(&in, doc_get(root, "agents"));
    read_actions(&in, doc_get(root, "actions"));
    scenario->first_conditions = read_conditions(&in, doc_get(root, "conditions"));
    read_reactions(&in, doc_get(root, "reactions"));
    read_ignored(&in, doc_get(root, "ignore"));
    read_checks(&in, root);
    free_tree_names(&in);
    return found->errors == errors;
}

bool scenario_parse(struct scenario *scenario, span bytes, const char *path, report *found)
{
    *scenario = (struct scenario){.path = path};
    return document_parse(&scenario->source, bytes, path, found) && read_root(scenario, found);
}

bool scenario_read(struct scenario *scenario, const char *path, report *found)
{
    *scenario = (struct scenario){.path = path};
    return document_read(&scenario->source, path, found) && read_root(scenario, found);
}
