/* A warning must be certain as far as the trees can tell, so whatever the game decides may go either way. */
#include "core/tree/lint.h"

#include "core/base/hash.h"
#include "core/base/names.h"
#include "core/base/text.h"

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
    name_id callee = node->params.tree ? names_find(&lint->tree_names, span_of(node->params.tree)) : 0;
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
    const node_params *params = &node->params;
    for (const param_info *info = node->type->params; info < node->type->params + node->type->param_count; info++) {
        const void *field = param_field(params, info);
        if (info->kind == PARAM_KEY)
            note_keys(lint, field, 1);
        else if (info->kind == PARAM_TIME)
            note_keys(lint, &((const time_param *)field)->key, 1);
        else if (info->kind == PARAM_LENGTH || info->kind == PARAM_ANGLE || info->kind == PARAM_COUNT)
            note_keys(lint, &((const number_param *)field)->key, 1);
    }
    note_keys(lint, params->keys.items, params->keys.count);
    note_keys(lint, params->referred.items, params->referred.count);
    node_kind kind = node->type->kind;
    if (kind == TASK_RUN_BEHAVIOR_DYNAMIC) /* The game may give it any tree. */
        note(lint, key_fact(lint, ""));
    if (kind == TASK_SET_TAG_COOLDOWN || kind == DECORATOR_SET_TAG_COOLDOWN || params->activates)
        note(lint, tag_fact(params->tag));
}

static void warn_of_unused_keys(linter *lint)
{
    const tree_def *tree = current_tree(lint);
    if (is_known(lint, key_fact(lint, "")))
        return;
    for (const key_def *key = tree->keys + 1; key < tree->keys + tree->key_count; key++)
        if (!is_known(lint, key_fact(lint, key->name)))
            report_warning(lint->found, key->place,
                           "no node uses key '%s'; if the game does, name it in a node's params as {key: %s}",
                           key->name, key->name);
}

static bool has_observing_operand(const node_def *composite)
{
    for (uint32_t i = 0; i < composite->children.count; i++) {
        const node_def *operand = &composite->children.items[i];
        if (operand->children.count ? has_observing_operand(operand) : operand->params.aborts != ABORTS_NONE)
            return true;
    }
    return false;
}

static void warn_of_idle_settings(const node_def *node, const node_def *parent, void *context)
{
    linter *lint = context;
    const node_params *params = &node->params;
    node_kind kind = node->type->kind;
    bool own_mode = params->aborts != ABORTS_NONE && parent && parent->params.aborts != params->aborts;
    if (kind == DECORATOR_TAG_COOLDOWN && !is_known(lint, tag_fact(params->tag)))
        report_warning(lint->found, node->place,
                       "tag '%s' is tested but no tree sets it; unless the game does, this is always true",
                       params->tag);
    if ((kind == DECORATOR_BLACKBOARD || kind == DECORATOR_CONDITIONAL_LOOP) && params->op <= OP_IS_NOT_SET &&
        !params->value.cleared)
        report_warning(lint->found, node->place, "'value' has no effect: '%s' is tested with is_set or is_not_set",
                       current_tree(lint)->keys[params->key].name);
    if (kind == DECORATOR_LOOP && !params->infinite &&
        (params->duration.micros >= 0 || params->duration.key != KEY_NONE))
        report_warning(lint->found, node->place, "'timeout' has no effect without 'infinite: true'");
    if (own_mode && kind == DECORATOR_COMPOSITE && !has_observing_operand(node))
        report_warning(lint->found, node->place, "'%s' can abort nothing: none of its operands has 'aborts: %s'",
                       node->name, abort_mode_names[params->aborts]);
    if (own_mode && (kind == DECORATOR_BLACKBOARD || kind == DECORATOR_IS_OF_CLASS) && params->key == KEY_SELF)
        report_warning(lint->found, node->place, "'%s' can abort nothing: SelfActor never changes", node->name);
}

static void warn_of_last_observers(linter *lint, node_def_list decorators)
{
    for (uint32_t i = 0; i < decorators.count; i++) {
        const node_def *each = &decorators.items[i];
        if (each->params.aborts == ABORTS_LOWER_PRIORITY)
            report_warning(lint->found, each->place,
                           "'%s' can abort nothing: it has 'aborts: lower_priority', but no branch follows it",
                           each->name);
        else
            warn_of_last_observers(lint, each->children);
    }
}

static bool is_always_false(const node_def *decorator)
{
    const node_params *params = &decorator->params;
    if (params->invert)
        return false;
    if (decorator->type->kind == DECORATOR_CUSTOM)
        return !has_bit(params->events.generic | params->events.ai, EVENT_CHECK);
    return decorator->type->kind == DECORATOR_CHECK_TAGS && !params->tags.count && params->match == MATCH_ANY;
}

/* Whether a `blackboard` decorator wants its key set (1), unset (-1), or neither. */
static int wanted_state(const node_def *decorator)
{
    if (decorator->type->kind != DECORATOR_BLACKBOARD || decorator->params.op > OP_IS_NOT_SET)
        return 0;
    return (decorator->params.op == OP_IS_SET) != decorator->params.invert ? 1 : -1;
}

static void warn_if_always_refused(linter *lint, const node_def *node)
{
    const node_def *decorators = node->decorators.items;
    for (uint32_t i = 0; i < node->decorators.count; i++) {
        const node_def *each = &decorators[i];
        if (is_always_false(each))
            report_warning(lint->found, each->place, "'%s' can never run: '%s' is always false, as %s", node->name,
                           each->name, each->params.handler ? "its events lack 'check'" : "it lists no tags");
        for (uint32_t k = 0; k < i && k < MOST_COMPARED; k++)
            if (wanted_state(each) * wanted_state(&decorators[k]) < 0 && each->params.key == decorators[k].params.key)
                report_warning(lint->found, each->place, "'%s' can never run: key '%s' must be both set and not set",
                               node->name, current_tree(lint)->keys[each->params.key].name);
    }
}

static bool has_condition(const node_def *node)
{
    for (uint32_t i = 0; i < node->decorators.count; i++) {
        const node_type *type = node->decorators.items[i].type;
        if (type->can_be_operand || type->kind == DECORATOR_KEEP_IN_CONE)
            return true;
    }
    return false;
}

/* A pass that starts no task ends even an infinite loop (B47). */
static bool always_starts_a_task(const node_def *node)
{
    return !has_condition(node) && (!node->children.count || always_starts_a_task(node->children.items));
}

static unsigned task_outcomes(const node_def *task)
{
    switch (task->type->kind) {
    case TASK_WAIT:
    case TASK_WAIT_BLACKBOARD_TIME:
    case TASK_SET_KEY:
    case TASK_SET_TAG_COOLDOWN:
        return CAN_SUCCEED;
    case TASK_FINISH_WITH_RESULT:
        return task->params.result == RESULT_SUCCESS ? CAN_SUCCEED : CAN_FAIL;
    default:
        return CAN_SUCCEED | CAN_FAIL;
    }
}

static unsigned apply_decorators(const node_def *node, unsigned outcomes)
{
    if (has_condition(node))
        outcomes |= CAN_FAIL;
    bool endless = false;
    for (uint32_t i = 0; i < node->decorators.count; i++) {
        const node_def *each = &node->decorators.items[i];
        endless |= each->params.infinite && each->params.duration.key == KEY_NONE && each->params.duration.micros < 0;
        if (each->type->kind == DECORATOR_FORCE_SUCCESS && outcomes)
            outcomes = CAN_SUCCEED;
    }
    return endless && always_starts_a_task(node) ? 0 : outcomes;
}

static unsigned lint_branch(linter *lint, const node_def *node, bool is_followed);

static unsigned lint_series(linter *lint, const node_def *node, bool is_followed)
{
    unsigned goes_on = node->type->kind == NODE_SELECTOR ? CAN_FAIL : CAN_SUCCEED, outcomes = 0;
    for (uint32_t i = 0; i < node->children.count; i++) {
        const node_def *child = &node->children.items[i];
        bool is_last = i + 1 == node->children.count;
        unsigned own = lint_branch(lint, child, !is_last || (is_followed && !node->params.scoped));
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
    if (node->type->kind != NODE_SIMPLE_PARALLEL)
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
