/* Each tree is measured once, and sizes are added up along the calls, so nothing is ever expanded. */
#include "core/tree/tree_set_check.h"

#include "core/base/limits.h"
#include "core/base/names.h"
#include "core/base/text.h"
#include "core/tree/node_params.h"

enum { MOST_SUGGESTIONS = 20 };

typedef struct call {
    const node_def *task;
    uint32_t callee, depth;
} call;

typedef enum progress { UNSEEN, OPEN, MEASURED } progress;

typedef struct tree_facts {
    uint64_t nodes, attachments, depth;
    uint32_t first_call, next_call, end_call;        /* In `calls`. */
    uint32_t reached_by;                             /* The last top tree that reached it, plus one. */
    const node_def *root_observers[ABORTS_BOTH + 1]; /* A decorator of the root for each mode. */
    progress progress;
    bool called, refused;
} tree_facts;

typedef struct checker {
    tree_set set;
    report *found;
    name_table names;
    ARRAY(uint32_t) tree_by_name; /* Name n is at n - 1. */
    ARRAY(call) calls;
    tree_facts *facts;
    uint32_t *stack; /* Room for every tree. */
    bool out_of_memory;
} checker;

static void note_root_observer(const node_def *decorator, const node_def *parent, void *facts)
{
    (void)parent;
    const node_def **first = &((tree_facts *)facts)->root_observers[node_aborts(decorator)];
    if (!*first)
        *first = decorator;
}

static bool index_trees(checker *check)
{
    for (uint32_t i = 0; i < check->set.count; i++) {
        const tree_def *tree = check->set.trees[i];
        name_id name = names_intern(&check->names, span_of(tree->name));
        if (!name)
            return false;
        if (name <= check->tree_by_name.count) {
            const char *other = check->set.trees[check->tree_by_name.items[name - 1]]->place.file;
            report_error(check->found, tree->place, "tree '%s' is also defined in %s", tree->name,
                         other ? other : "another document");
        } else if (!ARRAY_PUSH(check->tree_by_name, i)) {
            return false;
        }
        for (uint32_t k = 0; k < tree->root.decorators.count; k++)
            node_def_walk(&tree->root.decorators.items[k], note_root_observer, &check->facts[i]);
    }
    return true;
}

static void report_unknown_tree(checker *check, const node_def *task)
{
    spelling search = {.wrong = node_name_of(task, NAMES_TREE)};
    for (uint32_t i = 0; i < check->set.count && check->found->errors < MOST_SUGGESTIONS; i++)
        spelling_offer(&search, check->set.trees[i]->name);
    if (search.best)
        report_error(check->found, task->place, "unknown tree '%s'; did you mean '%s'?", search.wrong, search.best);
    else
        report_error(check->found, task->place, "unknown tree '%s'", search.wrong);
}

/* B74 */
static void check_root_observers(checker *check, const node_def *task, const node_def *parent, uint32_t callee)
{
    for (unsigned mode = 0; mode <= ABORTS_BOTH; mode++) {
        const node_def *observer = check->facts[callee].root_observers[mode];
        if (observer && !has_bit(parent->type->abort_modes, mode))
            report_error(check->found, task->place,
                         "the root of tree '%s' has the decorator '%s' with 'aborts: %s', which a %s does not permit",
                         node_name_of(task, NAMES_TREE), observer->name, abort_mode_names[mode], parent->type->name);
    }
}

static void note_call(checker *check, const node_def *task, const node_def *parent, uint32_t depth)
{
    name_id name = names_find(&check->names, span_of(node_name_of(task, NAMES_TREE)));
    if (!name || name > check->tree_by_name.count) {
        report_unknown_tree(check, task);
        return;
    }
    uint32_t callee = check->tree_by_name.items[name - 1];
    if (task->type->subtree == SUBTREE_STATIC)
        check_root_observers(check, task, parent, callee);
    check->facts[callee].called = true;
    check->out_of_memory |= !ARRAY_PUSH(check->calls, (call){task, callee, depth});
}

static uint64_t count_attachments(node_def_list list)
{
    uint64_t count = list.count;
    for (uint32_t i = 0; i < list.count; i++)
        count += count_attachments(list.items[i].children);
    return count;
}

static void survey(checker *check, tree_facts *facts, const node_def *node, uint32_t depth)
{
    facts->nodes++;
    facts->attachments += count_attachments(node->decorators) + node->services.count;
    if (depth > facts->depth)
        facts->depth = depth;
    for (uint32_t i = 0; i < node->children.count; i++) {
        const node_def *child = &node->children.items[i];
        if (node_name_of(child, NAMES_TREE))
            note_call(check, child, node, depth + 1);
        survey(check, facts, child, depth + 1);
    }
}

static void report_cycle(checker *check, uint32_t height, const call *closing)
{
    enum { MOST_SHOWN = 8 };
    buffer path = {0};
    uint32_t first = height - 1;
    while (check->stack[first] != closing->callee && height - first < MOST_SHOWN)
        first--;
    if (check->stack[first] != closing->callee)
        buffer_printf(&path, "%s -> ... -> ", node_name_of(closing->task, NAMES_TREE));
    for (uint32_t i = first; i < height; i++)
        buffer_printf(&path, "%s -> ", check->set.trees[check->stack[i]]->name);
    report_error(check->found, closing->task->place, "run_behavior forms a cycle: %s%s", buffer_text(&path),
                 node_name_of(closing->task, NAMES_TREE));
    buffer_free(&path);
}

static bool within(checker *check, const tree_def *tree, uint64_t amount, unsigned limit, const char *what)
{
    if (amount > limit)
        report_error(check->found, tree->place, "with its subtrees, tree '%s' has %llu %s, over the limit of %u",
                     tree->name, (unsigned long long)amount, what, limit);
    return amount <= limit;
}

/* A tree that is over a limit adds nothing to its callers, so the sums stay small and the cause is reported once. */
static void add_subtrees(checker *check, uint32_t index)
{
    tree_facts *facts = &check->facts[index];
    for (uint32_t i = facts->first_call; i < facts->end_call; i++) {
        const call *each = &check->calls.items[i];
        const tree_facts *callee = &check->facts[each->callee];
        if (each->task->type->subtree != SUBTREE_STATIC)
            continue;
        if (callee->progress != MEASURED || callee->refused) {
            facts->refused = true;
            return;
        }
        facts->nodes += callee->nodes;
        facts->attachments += callee->attachments;
        if (each->depth + callee->depth > facts->depth)
            facts->depth = each->depth + callee->depth;
    }
    const tree_def *tree = check->set.trees[index];
    facts->refused = !within(check, tree, facts->nodes, LIMIT_TREE_NODES, "nodes") ||
                     !within(check, tree, facts->attachments, LIMIT_TREE_ATTACHMENTS, "decorators and services") ||
                     !within(check, tree, facts->depth, LIMIT_TREE_DEPTH, "levels");
}

/* Depth first along run_behavior, without recursion: a chain of calls may be as long as the set. */
static void measure(checker *check, uint32_t start)
{
    uint32_t height = 0;
    check->stack[height++] = start;
    while (height) {
        tree_facts *facts = &check->facts[check->stack[height - 1]];
        facts->progress = OPEN;
        if (facts->next_call == facts->end_call) {
            add_subtrees(check, check->stack[--height]);
            facts->progress = MEASURED;
            continue;
        }
        const call *next = &check->calls.items[facts->next_call++];
        if (next->task->type->subtree != SUBTREE_STATIC)
            continue;
        if (check->facts[next->callee].progress == OPEN)
            report_cycle(check, height, next);
        else if (check->facts[next->callee].progress == UNSEEN)
            check->stack[height++] = next->callee;
    }
}

/* Checks all that `top` reaches through one of its own tasks, and reports at that task. */
static void fit_keys_below(checker *check, uint32_t top, const call *through)
{
    uint32_t height = 0;
    check->stack[height++] = through->callee;
    check->facts[through->callee].reached_by = top + 1;
    while (height) {
        uint32_t index = check->stack[--height];
        error err;
        if (!tree_keys_fit(check->set.trees[top], check->set.trees[index], &err))
            report_error(check->found, through->task->place, "%s", err.text);
        for (uint32_t i = check->facts[index].first_call; i < check->facts[index].end_call; i++) {
            uint32_t callee = check->calls.items[i].callee;
            if (check->facts[callee].reached_by != top + 1)
                check->stack[height++] = callee;
            check->facts[callee].reached_by = top + 1;
        }
    }
}

static void fit_keys(checker *check, uint32_t top)
{
    tree_facts *facts = &check->facts[top];
    facts->reached_by = top + 1;
    for (uint32_t i = facts->first_call; i < facts->end_call; i++)
        if (check->facts[check->calls.items[i].callee].reached_by != top + 1)
            fit_keys_below(check, top, &check->calls.items[i]);
}

/* ---- Shared keys ---- */

typedef struct first_declaration {
    const tree_def *tree;
    const key_def *key;
} first_declaration;

static void compare_shared_key(checker *check, const key_def *key, first_declaration first)
{
    const char *scope = share_scope_names[key->shared];
    if (key->type != first.key->type)
        report_error(check->found, key->place, "key '%s' is shared by the %s as %s here, but as %s in tree '%s'",
                     key->name, scope, key_type_names[key->type], key_type_names[first.key->type], first.tree->name);
    else if (!key_types_match(key, first.key))
        report_error(check->found, key->place, "enum '%s' is shared by the %s, but has other values in tree '%s'",
                     key->name, scope, first.tree->name);
}

/* Agents of any two trees may come to be in one group, so all trees must agree on a shared key's type (B83). */
static bool check_shared_keys(checker *check, share_scope scope)
{
    name_table names = {0};
    ARRAY(first_declaration) firsts = {0}; /* Name n is at n - 1. */
    bool whole = true;
    for (uint32_t i = 0; i < check->set.count; i++) {
        const tree_def *tree = check->set.trees[i];
        /* A document that could not be read has no array of keys. */
        for (uint32_t number = 0; whole && number < tree->key_count; number++) {
            const key_def *key = &tree->keys[number];
            if (key->shared != scope)
                continue;
            name_id name = names_intern(&names, span_of(key->name));
            if (name && name <= firsts.count)
                compare_shared_key(check, key, firsts.items[name - 1]);
            else
                whole = name && ARRAY_PUSH(firsts, (first_declaration){tree, key});
        }
    }
    names_free(&names);
    ARRAY_FREE(firsts);
    return whole;
}

static bool check_all(checker *check)
{
    uint32_t count = check->set.count;
    if (!check->facts || !check->stack || !index_trees(check))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        tree_facts *facts = &check->facts[i];
        facts->first_call = facts->next_call = check->calls.count;
        survey(check, facts, &check->set.trees[i]->root, 1);
        facts->end_call = check->calls.count;
    }
    if (check->out_of_memory)
        return false;
    if (!check->calls.items && !ARRAY_RESERVE(check->calls, 1))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (check->facts[i].progress == UNSEEN)
            measure(check, i);
    for (uint32_t i = 0; i < count; i++)
        if (!check->facts[i].called)
            fit_keys(check, i);
    /* What is left is reached only from a ring of dynamic defaults. */
    for (uint32_t i = 0; i < count; i++)
        if (!check->facts[i].reached_by)
            fit_keys(check, i);
    return check_shared_keys(check, SCOPE_GROUP) && check_shared_keys(check, SCOPE_WORLD);
}

bool tree_set_check(tree_set set, report *found)
{
    if (!set.count)
        return true;
    uint32_t errors = found->errors;
    checker check = {.set = set, .found = found};
    check.facts = calloc(set.count, sizeof *check.facts);
    check.stack = calloc(set.count, sizeof *check.stack);
    if (!check_all(&check))
        report_no_memory(found, set.trees[0]->place);
    names_free(&check.names);
    free(check.tree_by_name.items);
    free(check.calls.items);
    free(check.facts);
    free(check.stack);
    return found->errors == errors;
}
