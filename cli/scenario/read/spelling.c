#include "cli/scenario/read/spelling.h"

#include "core/base/text.h"
#include "core/tree/node_params.h"

static void add_name(scenario_reader *in, tree_name_kind kind, const char *name)
{
    if (name && !names_intern(&in->tree_names[kind], span_of(name)))
        report_no_memory(in->found, (source_place){.file = in->scenario->path});
}

static void add_names_of_node(const node_def *node, const node_def *parent, void *context)
{
    (void)parent;
    if (node->type->role == ROLE_DECORATOR)
        add_name(context, TREE_NAME_CONDITION, node_name_of(node, NAMES_HANDLER));
    if (node->type->role == ROLE_TASK)
        add_name(context, TREE_NAME_ACTION, node_name_of(node, NAMES_HANDLER));
    add_name(context, TREE_NAME_NODE, node->name);
    add_name(context, TREE_NAME_SUBTREE_TAG, node_name_of(node, NAMES_SUBTREE_TAG));
    add_name(context, TREE_NAME_COOLDOWN_TAG, node_name_of(node, NAMES_COOLDOWN_TAG));
}

void collect_tree_names(scenario_reader *in)
{
    /* A tree that did not load may have the name. */
    if (!in->lacks_trees)
        scenario_each_node(in->scenario, add_names_of_node, in);
}

void free_tree_names(scenario_reader *in)
{
    for (int kind = 0; kind < TREE_NAME_KINDS; kind++)
        names_free(&in->tree_names[kind]);
}

void check_spelling(scenario_reader *in, tree_name_kind kind, const char *name, source_place place)
{
    static const char *const nouns[TREE_NAME_KINDS] = {"condition", "action", "node", "subtree tag", "cooldown tag"};
    if (!name || names_find(&in->tree_names[kind], span_of(name)))
        return;
    spelling near = {.wrong = name};
    bool ignores_case = kind == TREE_NAME_SUBTREE_TAG || kind == TREE_NAME_COOLDOWN_TAG;
    ARRAY_EACH (each, in->tree_names[kind].texts) {
        if (ignores_case && text_equal_folded(span_of(name), span_of(*each)))
            return;
        spelling_offer(&near, *each);
    }
    if (near.best)
        report_warning(in->found, place, "no tree has the %s '%s', so this has no effect; did you mean '%s'?",
                       nouns[kind], name, near.best);
}
