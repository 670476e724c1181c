/* A warning must be certain as far as the trees can tell, so whatever the game decides may go either way. */
#include "core/tree/lint.h"

#include "core/base/hash.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/tree/type_rules.h"

enum { CAN_SUCCEED = 1, CAN_FAIL = 2 };
/* Looking for contradictions takes the square of a node's decorators. */
enum { MOST_COMPARED = 32 };

typedef struct linter {
    tree_set set;
    report *found;
    name_table tree_names; /* Name n is tree n - 1. */
    uint32_t *families;    /* Trees joined by calls share a blackboard. A union-find forest. */
    uint32_t current;
    map facts; /* A set of hashes. */
    bool out_of_memory;
} linter;

static const tree_def *current_tree(const linter *lint)
{
    return lint->set.trees[lint->current];
}

static uint32_t family_of(linter *lint, uint32_t tree)
{
    while (lint->families[tree] != tree)
        tree = lint->families[tree] = lint->families[lint->families[tree]];
    return tree;
}

static void join_families(const node_def *node, const node_def *parent, void *context)
{
    (void)parent;
    linter *lint = context;
    const char *name = node_name_of(node, NAMES_TREE);
    name_id callee = name ? names_find(&lint->tree_names, span_of(name)) : 0;
    if (callee)
        lint->families[family_of(lint, callee - 1)] = family_of(lint, lint->current);
}

/* That the current tree's family uses a key. "" stands for every key. */
static uint64_t key_fact(linter *lint, const char *name)
{
    return hash_add_span(hash_add(1, family_of(lint, lint->current)), span_of(name));
}

/* That some tree sets a tag. */
static uint64_t tag_fact(const char *tag)
{
    uint64_t hash = 2;
    for (; *tag; tag++)
        hash = hash_add(hash, (uint8_t)text_fold(*tag));
    return hash;
}

static void note(linter *lint, uint64_t fact)
{
    lint->out_of_memory |= !map_put(&lint->facts, fact, 0);
}

static bool is_known(const linter *lint, uint64_t fact)
{
    return map_get(&lint->facts, fact) != MAP_MISSING;
}

static void note_keys(linter *lint, const key_index *keys, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (keys[i] != KEY_NONE)
            note(lint, key_fact(lint, current_tree(lint)->keys[keys[i]].name));
}

static void note_uses(const node_def *node, const node_def *parent, void *context)
{
    (void)parent;
    linter *lint = context;
    PARAMS_EACH (info, node->type) {
        const param_value *value = node_param_at(node, info);
        if (info->kind == PARAM_KEY)
            note_keys(lint, &value->key, 1);
        else if (info->kind == PARAM_TIME)
            note_keys(lint, &value->time.key, 1);
        else if (info->kind == PARAM_LENGTH || info->kind == PARAM_ANGLE || info->kind == PARAM_COUNT ||
                 info->kind == PARAM_NUMBER)
            note_keys(lint, &value->number.key, 1);
        else if (info->kind == PARAM_PARTS)
            for (uint32_t i = 0; i < value->parts.count; i++)
                note_uses(&value->parts.items[i], node, lint);
        else if (info->kind == PARAM_KEYS)
            note_keys(lint, value->keys.items, value->keys.count);
        else if (info->kind == PARAM_GAME_MAP)
            note_keys(lint, value->game.referred.items, value->game.referred.count);
    }
    if (node->type->subtree == SUBTREE_DYNAMIC) /* The game may give it any tree. */
        note(lint, key_fact(lint, ""));
    if (node_facts_of(node).sets_tag)
        note(lint, tag_fact(node_name_of(node, NAMES_COOLDOWN_TAG)));
}

static void warn_of_unused_keys(linter *lint)
{
    const tree_def *tree = current_tree(lint);
    if (tree->allows_unused_keys || is_known(lint, key_fact(lint, "")))
        return;
    for (const key_def *key = tree->keys + 1; key < tree->keys + tree->key_count; key++)
        if (!is_known(lint, key_fact(lint, key->name)))
            report_warning(lint->found, key->place,
                           "no node uses key '%s'; if the game does, name it in a node's params as {key: %s}",
                           key->name, key->name);
}

static void warn_of_idle_settings(const node_def *node, const node_def *parent, void *context)
{
    linter *lint = context;
    const char *tag = node_name_of(node, NAMES_COOLDOWN_TAG);
    if (node_facts_of(node).tests_tag && !is_known(lint, tag_fact(tag)))
        report_warning(lint->found, node->place,
                       "tag '%s' is tested but no tree sets it; unless the game does, this is always true", tag);
    bool has_own_mode = node_aborts(node) != ABORTS_NONE && parent && node_aborts(parent) != node_aborts(node);
    if (node->type->lint)
        node->type->lint(&(node_lint){current_tree(lint), node, parent, lint->found, has_own_mode});
}

static void warn_of_last_observers(linter *lint, node_def_list decorators)
{
    for (uint32_t i = 0; i < decorators.count; i++) {
        const node_def *each = &decorators.items[i];
        if (node_aborts(each) == ABORTS_LOWER_PRIORITY)
            report_warning(lint->found, each->place,
                           "'%s' can abort nothing: it has 'aborts: lower_priority', but no branch follows it",
                           each->name);
        else
            warn_of_last_observers(lint, each->children);
    }
}

static void warn_if_always_refused(linter *lint, const node_def *node)
{
    node_facts earlier[MOST_COMPARED];
    for (uint32_t i = 0; i < node->decorators.count; i++) {
        const node_def *each = &node->decorators.items[i];
        node_facts facts = node_facts_of(each);
        if (facts.always_false)
            report_warning(lint->found, each->place, "'%s' can never run: '%s' is always false, as %s", node->name,
                           each->name, facts.always_false);
        for (uint32_t k = 0; k < i && k < MOST_COMPARED && facts.tested_key != KEY_NONE; k++)
            if (earlier[k].tested_key == facts.tested_key && earlier[k].wants_key_set != facts.wants_key_set)
                report_warning(lint->found, each->place, "'%s' can never run: key '%s' must be both set and not set",
                               node->name, current_tree(lint)->keys[facts.tested_key].name);
        if (i < MOST_COMPARED)
            earlier[i] = facts;
    }
}

static bool has_condition(const node_def *node)
{
    for (uint32_t i = 0; i < node->decorators.count; i++)
        if (node_facts_of(&node->decorators.items[i]).can_fail_its_node)
            return true;
    return false;
}

/* A pass that starts no task ends even an infinite loop (B47). */
static bool always_starts_a_task(const node_def *node)
{
    return !has_condition(node) && !node->type->order_varies &&
           (!node->children.count || always_starts_a_task(node->children.items));
}

static unsigned task_outcomes(const node_def *task)
{
    node_facts facts = node_facts_of(task);
    return (facts.never_succeeds ? 0U : CAN_SUCCEED) | (facts.never_fails ? 0U : CAN_FAIL);
}

static unsigned apply_decorators(const node_def *node, unsigned outcomes)
{
    if (has_condition(node))
        outcomes |= CAN_FAIL;
    bool endless = false;
    for (uint32_t i = 0; i < node->decorators.count; i++) {
        node_facts facts = node_facts_of(&node->decorators.items[i]);
        endless |= facts.repeats_for_ever;
        if (facts.forces_success && outcomes)
            outcomes = CAN_SUCCEED;
    }
    return endless && always_starts_a_task(node) ? 0 : outcomes;
}

static unsigned lint_branch(linter *lint, const node_def *node, bool is_followed);

static unsigned lint_series(linter *lint, const node_def *node, bool is_followed)
{
    unsigned goes_on = node->type->goes_on_after == RESULT_FAILURE ? CAN_FAIL : CAN_SUCCEED, outcomes = 0;
    for (uint32_t i = 0; i < node->children.count; i++) {
        const node_def *child = &node->children.items[i];
        bool is_last = i + 1 == node->children.count;
        unsigned own = lint_branch(lint, child, !is_last || (is_followed && !node_flag(node, "scoped")));
        outcomes |= is_last ? own : own & ~goes_on;
        if (!is_last && !(own & goes_on)) {
            const char *verb = goes_on == CAN_FAIL ? "fails" : "succeeds";
            report_warning(lint->found, child[1].place, "'%s' can never run: '%s', before it in the %s, never %s",
                           child[1].name, child->name, node->type->name, own ? verb : "ends");
            break;
        }
    }
    return outcomes;
}

/* Any child may come first, or none at all. Leaving one ends its observers. */
static unsigned lint_in_any_order(linter *lint, const node_def *node)
{
    unsigned outcomes = CAN_FAIL;
    for (uint32_t i = 0; i < node->children.count; i++)
        outcomes |= lint_branch(lint, &node->children.items[i], false);
    return outcomes;
}

/* Returns the results that the node can be left with. It `is_followed` if a later branch can run while the node's
 * observers last (B22). */
static unsigned lint_branch(linter *lint, const node_def *node, bool is_followed)
{
    warn_if_always_refused(lint, node);
    /* A root's decorators stand where its caller does (B74). */
    if (!is_followed && node != &current_tree(lint)->root)
        warn_of_last_observers(lint, node->decorators);
    if (node->type->role == ROLE_TASK)
        return apply_decorators(node, task_outcomes(node));
    if (node->type->order_varies)
        return apply_decorators(node, lint_in_any_order(lint, node));
    if (!node->type->is_parallel)
        return apply_decorators(node, lint_series(lint, node, is_followed));
    lint_branch(lint, &node->children.items[1], false);
    return apply_decorators(node, lint_branch(lint, &node->children.items[0], false));
}

static void walk_all(linter *lint, node_visitor *visit)
{
    for (lint->current = 0; lint->current < lint->set.count; lint->current++)
        node_def_walk(&current_tree(lint)->root, visit, lint);
}

static bool lint_all(linter *lint)
{
    for (uint32_t i = 0; i < lint->set.count; i++) {
        lint->families[i] = i;
        if (!names_intern(&lint->tree_names, span_of(lint->set.trees[i]->name)))
            return false;
    }
    walk_all(lint, join_families);
    walk_all(lint, note_uses);
    if (lint->out_of_memory)
        return false;
    walk_all(lint, warn_of_idle_settings);
    for (lint->current = 0; lint->current < lint->set.count; lint->current++) {
        warn_of_unused_keys(lint);
        lint_branch(lint, &current_tree(lint)->root, false);
    }
    return true;
}

void tree_set_lint(tree_set set, report *found)
{
    if (!set.count)
        return;
    linter lint = {.set = set, .found = found, .families = calloc(set.count, sizeof(uint32_t))};
    if (!lint.families || !lint_all(&lint))
        report_warning(found, set.trees[0]->place, "out of memory: there may be more warnings");
    free(lint.families);
    names_free(&lint.tree_names);
    map_free(&lint.facts);
}
