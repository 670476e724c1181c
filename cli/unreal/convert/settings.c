/* A node's settings, as the rows of core/tree/node_type.h name them. */
#include "cli/unreal/convert/conversion.h"

#include "core/base/limits.h"

#include <math.h>

/* The enumerators of each property in Unreal's order, each with Copse's word for it. */
static const struct {
    const char *property;
    const char *words[4][2];
} enums[] = {
    {"FlowAbortMode", {{"None", "none"}, {"LowerPriority", "lower_priority"}, {"Self", "self"}, {"Both", "both"}}},
    {"FinishMode", {{"AbortBackground", "immediate"}, {"WaitForBackground", "delayed"}}},
    {"NotifyObserver", {{"ValueChange", "on_value_change"}, {"ResultChange", "on_result_change"}}},
    {"Result", {{"Succeeded", "success"}, {"Failed", "failure"}}},
    {"TagsToMatch", {{"Any", "any"}, {"All", "all"}}},
    {"Operator", {{"Equal", "equal"}, {"NotEqual", "not_equal"}}},
    {"GeometricDistanceType", {{"Distance3D", "3d"}, {"Distance2D", "2d"}, {"DistanceZ", "vertical"}}},
    {"PathQueryType",
     {{"NavmeshRaycast2D", "raycast_2d"}, {"HierarchicalQuery", "hierarchical"}, {"RegularPathFinding", "regular"}}},
};

/* Old files choose SelfActor with a flag beside the selector. */
static const struct {
    const char *selector, *flag;
} self_flags[] = {
    {"ConeOrigin", "bUseSelfAsOrigin"}, {"Observed", "bUseSelfAsObserved"}, {"BlackboardKeyA", "bUseSelf"}};

typedef struct setting {
    conversion *run;
    source_node *node;
    const param_info *info;
    const ue_value *value; /* NULL for the default. */
    const char *key;       /* That it is bound to, or NULL. */
    void *field;
} setting;

const ue_value *setting_unwrap(const ue_value *value, const char **key)
{
    *key = NULL;
    if (!value || value->kind != UE_STRUCT)
        return value;
    bool is_selector = ue_same(value->type, "BlackboardKeySelector");
    if (!is_selector && !ue_starts(value->type, "ValueOrBBKey"))
        return value;
    const char *name = ue_member_text(value, is_selector ? "SelectedKeyName" : "Key");
    *key = ue_is_none(name) ? NULL : name;
    return ue_member(value, "DefaultValue");
}

key_index setting_key(conversion *run, source_node *node, const char *property, uint32_t types)
{
    const char *name;
    setting_unwrap(node_take(node, property), &name);
    if (name)
        return keys_use(run, node->label, name, types);
    ARRAY_EACH (each, run->tree->keys) {
        if (each->source != KEY_DECLARED || !(each->types & types))
            continue;
        convert_warn(run, node->label, "%s chooses no key: it gets the first that fits, %s", property, each->def.name);
        return (key_index)(each - run->tree->keys.items);
    }
    return KEY_NONE;
}

static void warn_of_value(const setting *it)
{
    convert_warn(it->run, it->node->label, "the value of %s%s%s is not understood: it has its default",
                 it->info->unreal, it->value->text ? ", " : "",
                 it->value->text ? convert_format(it->run, "%s,", it->value->text) : "");
}

static void convert_choice(const setting *it)
{
    const ue_value *value = it->value;
    for (size_t row = 0; row < COUNT_OF(enums); row++) {
        for (int i = 0; ue_same(enums[row].property, it->info->unreal) && i < 4 && enums[row].words[i][0]; i++) {
            const char *const *word = enums[row].words[i];
            if (value->text ? ue_same(ue_enumerator(value->text), word[0])
                            : value->kind == UE_INT && value->integer == i) {
                *(uint8_t *)it->field = (uint8_t)term_find(it->info->choices, span_of(word[1]));
                return;
            }
        }
    }
    if (it->node->def->type->kind != TASK_FINISH_WITH_RESULT) {
        warn_of_value(it);
        return;
    }
    convert_warn(it->run, it->node->label, "its Result is neither Succeeded nor Failed: it fails");
    *(uint8_t *)it->field = RESULT_FAILURE;
}

/* `*amount` comes in as the default. */
static key_index convert_amount(const setting *it, double least, double most, double *amount)
{
    double stored;
    if (it->value && (!ue_number(it->value, &stored) || isnan(stored))) {
        warn_of_value(it);
    } else if (it->value) {
        *amount = fmin(fmax(stored, least), most);
        if (*amount != stored)
            convert_warn(it->run, it->node->label, "%s is %g, which is out of range: it is %g here", it->info->unreal,
                         stored, *amount);
    }
    if (!it->key)
        return KEY_NONE;
    key_type usual = it->info->kind == PARAM_COUNT ? KEY_INT : KEY_FLOAT;
    key_index key = keys_use(it->run, it->node->label, it->key, KEYS_OF(usual));
    import_key *bound = key_at(it->run, key);
    if (!(bound->types & KEYS_NUMBER)) {
        convert_warn(it->run, it->node->label, "%s is bound to %s, which is no number: it is %g here", it->info->unreal,
                     it->key, *amount);
        return KEY_NONE;
    }
    if (bound->source == KEY_DECLARED || bound->source == KEY_UNTYPED)
        return key;
    if (!bound->is_settled && !bound->has_fallback) {
        bound->has_fallback = true;
        bound->fallback = *amount;
    }
    double initial = bound->def.type == KEY_INT ? (double)bound->def.initial.integer : bound->def.initial.real;
    if (bound->is_settled && (float)initial != (float)*amount)
        convert_warn(it->run, it->node->label, "%s is %g in Unreal, which lacks the key %s: here that key starts as %g",
                     it->info->unreal, *amount, it->key, initial);
    return key;
}

static void convert_time(const setting *it)
{
    time_param *time = it->field;
    double seconds = (double)time->micros / (double)MICROS_PER_SECOND;
    double most = (double)LIMIT_DURATION_MICROS / (double)MICROS_PER_SECOND;
    time->key = convert_amount(it, it->info->may_be_negative ? -INFINITY : 0, most, &seconds);
    if (time->key == KEY_NONE)
        micros_from_seconds(seconds < 0 ? -1 : seconds, &time->micros);
}

static void convert_number(const setting *it)
{
    const double most_length = 1e29;
    number_param *number = it->field;
    double amount = number->value;
    if (it->info->kind == PARAM_COUNT)
        number->key = convert_amount(it, 1, COUNT_MOST, &amount);
    else
        number->key = convert_amount(it, 0, it->info->kind == PARAM_ANGLE ? ANGLE_MOST_DEGREES : most_length, &amount);
    if (number->key == KEY_NONE)
        number->value = (float)(it->info->kind == PARAM_COUNT ? round(amount) : amount);
}

static bool chooses_self(const setting *it)
{
    for (size_t i = 0; i < COUNT_OF(self_flags); i++) {
        const ue_value *flag =
            ue_same(self_flags[i].selector, it->info->unreal) ? node_take(it->node, self_flags[i].flag) : NULL;
        if (flag && flag->integer)
            return true;
    }
    return false;
}

static void convert_key(const setting *it)
{
    source_node *node = it->node;
    const char *direction;
    setting_unwrap(ue_member(node->properties, "ConeDirection"), &direction);
    bool needs_front =
        node->def->type->kind == DECORATOR_CONE_CHECK && it->field == &node->def->params.origin && !direction;
    uint32_t types = needs_front ? KEYS_OF(KEY_ACTOR) : it->info->permitted;
    key_index *key = it->field;
    if (chooses_self(it)) {
        *key = KEY_SELF;
        return;
    }
    if (!it->key && !it->info->required)
        return;
    *key = setting_key(it->run, node, it->info->unreal, types);
    if (*key != KEY_NONE && key_at(it->run, *key)->types & types)
        return;
    *key = keys_stand_in(it->run, types);
    convert_warn(it->run, node->label, "%s has no key of a type that it can use%s%s: it gets %s, which nothing sets",
                 it->info->unreal, it->key ? ", but " : "", it->key ? it->key : "", key_at(it->run, *key)->def.name);
}

static const char *tag_of(const setting *it, const ue_value *value)
{
    const char *tag = value && value->text ? value->text : ue_member_text(value, "TagName");
    if (ue_is_none(tag)) {
        convert_warn(it->run, it->node->label, "%s has an empty tag: it is the tag None here", it->info->unreal);
        return "None";
    }
    const char *name = convert_name(it->run, tag);
    if (name != tag)
        convert_warn(it->run, it->node->label, "the tag \"%s\" is now %s", tag, name);
    return name;
}

static void convert_tags(const setting *it)
{
    text_list *tags = it->field;
    const ue_value *list = it->value && it->value->kind == UE_STRUCT ? ue_member(it->value, "GameplayTags") : it->value;
    if (list && list->kind != UE_LIST) {
        warn_of_value(it);
        return;
    }
    uint32_t count;
    const ue_value *each = convert_items(it->run, list, &count);
    tags->items = convert_alloc(it->run, count, sizeof *tags->items);
    for (; each && tags->items; each = each->next)
        tags->items[tags->count++] = tag_of(it, each);
}

static void convert_class(const setting *it)
{
    const char *name = !it->value ? NULL : it->value->object ? it->value->object->name : it->value->text;
    if (!ue_is_none(name))
        *(const char **)it->field = convert_class_name(it->run, name);
    else if (it->value && it->value->kind == UE_UNREAD)
        warn_of_value(it);
}

static void note_call(const setting *it, imported_tree *subtree, bool is_dynamic)
{
    imported_tree *tree = it->run->tree;
    if (!is_dynamic)
        subtree->root_modes &= it->node->parent_modes;
    ARRAY_EACH (each, tree->calls)
        if (each->tree == subtree && each->is_dynamic == is_dynamic)
            return;
    if (!ARRAY_PUSH(tree->calls, (tree_call){subtree, is_dynamic}))
        convert_fail(it->run, "out of memory");
}

static imported_tree *find_subtree(const setting *it, bool is_dynamic, error *why)
{
    conversion *run = it->run;
    const ue_object *object = ue_project_resolve(&run->job->project, it->value->package, it->value->object, why);
    if (!object)
        return NULL;
    if (!ue_same(object->class_name, "BehaviorTree")) {
        error_set(why, ERROR_INVALID, "is not a behaviour tree");
        return NULL;
    }
    imported_tree *subtree = import_tree_for(run->job, object);
    if (!subtree) {
        convert_fail(run, "out of memory");
        return NULL;
    }
    note_call(it, subtree, is_dynamic);
    const char *conflict = keys_conflict(run->tree, subtree);
    if (subtree->state == TREE_SKIPPED)
        error_set(why, ERROR_INVALID, "was not imported");
    else if (subtree->state == TREE_CONVERTING && !is_dynamic)
        error_set(why, ERROR_INVALID, "runs this tree in turn, and trees cannot form a cycle");
    else if (conflict)
        error_set(why, ERROR_INVALID, "has a blackboard that differs in the key %s", conflict);
    else
        return subtree;
    return NULL;
}

static void convert_subtree(const setting *it)
{
    bool is_dynamic = !it->info->required;
    const ue_object *target = it->value ? it->value->object : NULL;
    error why = {0};
    const imported_tree *subtree = target ? find_subtree(it, is_dynamic, &why) : NULL;
    const char *outcome = is_dynamic ? "it has no default tree" : "the task always fails";
    if (subtree)
        *(const char **)it->field = subtree->name;
    else if (target)
        convert_warn(it->run, it->node->label, "the subtree %s %s: %s", ue_package_name(target), why.text, outcome);
    else if (!is_dynamic)
        convert_warn(it->run, it->node->label, "it names no subtree: %s", outcome);
}

static void convert_constant(const setting *it)
{
    node_params *params = &it->node->def->params;
    if (it->key)
        convert_warn(it->run, it->node->label, "%s is bound to the key %s, but Copse binds only numbers: it is fixed",
                     it->info->unreal, it->key);
    if (it->field == &params->tag)
        params->tag = tag_of(it, it->value);
    else if (it->field == &params->tree)
        convert_subtree(it);
    else if (it->info->kind == PARAM_NAME)
        convert_class(it);
    else if (it->info->kind == PARAM_TAGS)
        convert_tags(it);
    else if (it->value && it->info->kind == PARAM_CHOICE)
        convert_choice(it);
    else if (it->value && (it->value->kind == UE_BOOL || it->value->kind == UE_INT))
        *(bool *)it->field = it->value->integer != 0;
    else if (it->value)
        warn_of_value(it);
}

/* These are left to key_nodes.c. */
static bool depends_on_key_type(const node_type *type, const param_info *info)
{
    return info->kind == PARAM_VALUE || (info->kind == PARAM_KEY && info->permitted == KEYS_ANY) ||
           (info->choices == key_op_names && type->kind != DECORATOR_COMPARE_KEYS);
}

void convert_settings(conversion *run, source_node *node)
{
    node_def *def = node->def;
    const node_type *type = def->type;
    for (const param_info *info = type->params; info < type->params + type->param_count; info++) {
        if (!info->unreal || depends_on_key_type(type, info))
            continue;
        setting it = {.run = run, .node = node, .info = info, .field = param_field(&def->params, info)};
        it.value = setting_unwrap(node_take(node, info->unreal), &it.key);
        if (info->kind == PARAM_TIME)
            convert_time(&it);
        else if (info->kind == PARAM_LENGTH || info->kind == PARAM_ANGLE || info->kind == PARAM_COUNT)
            convert_number(&it);
        else if (info->kind == PARAM_KEY)
            convert_key(&it);
        else
            convert_constant(&it);
    }
    if (type->kind == DECORATOR_BLACKBOARD || type->kind == DECORATOR_CONDITIONAL_LOOP) {
        convert_key_test(run, node);
    } else if (type->kind == DECORATOR_COMPARE_KEYS) {
        convert_compare_keys(run, node);
    } else if (type->kind == TASK_WAIT_BLACKBOARD_TIME) {
        node_take(node, "WaitTime"); /* Inherited, and unused. */
    } else if (type->kind == TASK_RUN_BEHAVIOR && !def->params.tree) {
        node_become_failure(def);
    } else if (type->kind == DECORATOR_IS_OF_CLASS && !def->params.class_name) {
        convert_warn(run, node->label, "it names no class: it is always false");
        node_become_constant(def, false);
    }
}
