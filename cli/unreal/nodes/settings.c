#include "cli/unreal/nodes/settings.h"

#include "cli/unreal/convert/imported_trees.h"
#include "cli/unreal/convert/key_values.h"
#include "cli/unreal/convert/keys.h"
#include "cli/unreal/nodes/key_nodes.h"
#include "cli/unreal/uasset/names.h"
#include "core/base/limits.h"
#include "core/tree/node_params.h"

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

typedef struct node_setting {
    struct conversion *conversion;
    source_node *node;
    const param_info *info;
    const ue_value *value; /* NULL for the default. */
    const char *key;       /* That it is bound to, or NULL. */
    param_value *param;
} node_setting;

static void warn_of_value(const node_setting *setting)
{
    convert_warn(setting->conversion, setting->node->label, "the value of %s%s%s is not understood: it has its default",
                 setting->info->unreal, setting->value->text ? ", " : "",
                 setting->value->text ? convert_format(setting->conversion, "%s,", setting->value->text) : "");
}

static void convert_choice(const node_setting *setting)
{
    const ue_value *value = setting->value;
    for (size_t row = 0; row < COUNT_OF(enums); row++) {
        for (int i = 0; ue_same(enums[row].property, setting->info->unreal) && i < 4 && enums[row].words[i][0]; i++) {
            const char *const *word = enums[row].words[i];
            if (value->text ? ue_same(ue_enumerator(value->text), word[0])
                            : value->kind == UE_INT && value->integer == i) {
                setting->param->choice = (uint8_t)term_find(setting->info->choices, span_of(word[1]));
                return;
            }
        }
    }
    if (!ue_same(setting->info->unreal, "Result")) {
        warn_of_value(setting);
        return;
    }
    convert_warn(setting->conversion, setting->node->label, "its Result is neither Succeeded nor Failed: it fails");
    setting->param->choice = RESULT_FAILURE;
}

/* `*amount` comes in as the default. */
static key_index convert_amount(const node_setting *setting, double least, double most, double *amount)
{
    double stored;
    if (setting->value && (!ue_number(setting->value, &stored) || isnan(stored))) {
        warn_of_value(setting);
    } else if (setting->value) {
        *amount = fmin(fmax(stored, least), most);
        if (*amount != stored)
            convert_warn(setting->conversion, setting->node->label, "%s is %g, which is out of range: it is %g here",
                         setting->info->unreal, stored, *amount);
    }
    if (!setting->key)
        return KEY_NONE;
    key_type usual = setting->info->kind == PARAM_COUNT ? KEY_INT : KEY_FLOAT;
    key_index key = keys_use(setting->conversion, setting->node->label, setting->key, KEYS_OF(usual));
    import_key *bound = key_at(setting->conversion, key);
    if (!(bound->types & KEYS_NUMBER)) {
        convert_warn(setting->conversion, setting->node->label, "%s is bound to %s, which is no number: it is %g here",
                     setting->info->unreal, setting->key, *amount);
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
        convert_warn(setting->conversion, setting->node->label,
                     "%s is %g in Unreal, which lacks the key %s: here that key starts as %g", setting->info->unreal,
                     *amount, setting->key, initial);
    return key;
}

static void convert_time(const node_setting *setting)
{
    time_param *time = &setting->param->time;
    double seconds = (double)time->micros / (double)MICROS_PER_SECOND;
    double most = (double)LIMIT_DURATION_MICROS / (double)MICROS_PER_SECOND;
    time->key = convert_amount(setting, setting->info->may_be_negative ? -INFINITY : 0, most, &seconds);
    if (time->key == KEY_NONE)
        micros_from_seconds(seconds < 0 ? -1 : seconds, &time->micros);
}

static void convert_number(const node_setting *setting)
{
    const double most_length = 1e29;
    number_param *number = &setting->param->number;
    double amount = number->value;
    if (setting->info->kind == PARAM_COUNT)
        number->key = convert_amount(setting, 1, COUNT_MOST, &amount);
    else
        number->key =
            convert_amount(setting, 0, setting->info->kind == PARAM_ANGLE ? ANGLE_MOST_DEGREES : most_length, &amount);
    if (number->key == KEY_NONE)
        number->value = (float)(setting->info->kind == PARAM_COUNT ? round(amount) : amount);
}

static bool chooses_self(const node_setting *setting)
{
    for (size_t i = 0; i < COUNT_OF(self_flags); i++) {
        const ue_value *flag = ue_same(self_flags[i].selector, setting->info->unreal)
                                   ? node_take(setting->node, self_flags[i].flag)
                                   : NULL;
        if (flag && flag->integer)
            return true;
    }
    return false;
}

static void convert_key(const node_setting *setting)
{
    source_node *node = setting->node;
    const char *direction;
    setting_unwrap(ue_member(node->properties, "ConeDirection"), &direction);
    bool needs_front =
        node_find_param(node->def, "direction") && ue_same(setting->info->unreal, "ConeOrigin") && !direction;
    uint32_t types = needs_front ? KEYS_OF(KEY_ACTOR) : setting->info->permitted;
    key_index *key = &setting->param->key;
    if (chooses_self(setting)) {
        *key = KEY_SELF;
        return;
    }
    if (!setting->key && !setting->info->required)
        return;
    *key = setting_key(setting->conversion, node, setting->info->unreal, types);
    if (*key != KEY_NONE && key_at(setting->conversion, *key)->types & types)
        return;
    *key = keys_stand_in(setting->conversion, types);
    convert_warn(setting->conversion, node->label,
                 "%s has no key of a type that it can use%s%s: it gets %s, which nothing sets", setting->info->unreal,
                 setting->key ? ", but " : "", setting->key ? setting->key : "",
                 key_at(setting->conversion, *key)->def.name);
}

static const char *tag_of(const node_setting *setting, const ue_value *value)
{
    const char *tag = value && value->text ? value->text : ue_member_text(value, "TagName");
    if (ue_is_none(tag)) {
        convert_warn(setting->conversion, setting->node->label, "%s has an empty tag: it is the tag None here",
                     setting->info->unreal);
        return "None";
    }
    const char *name = convert_name(setting->conversion, tag);
    if (name != tag)
        convert_warn(setting->conversion, setting->node->label, "the tag \"%s\" is now %s", tag, name);
    return name;
}

static void convert_tags(const node_setting *setting)
{
    text_list *tags = &setting->param->tags;
    const ue_value *list = setting->value && setting->value->kind == UE_STRUCT
                               ? ue_member(setting->value, "GameplayTags")
                               : setting->value;
    if (list && list->kind != UE_LIST) {
        warn_of_value(setting);
        return;
    }
    uint32_t count;
    const ue_value *each = convert_items(setting->conversion, list, &count);
    tags->items = convert_alloc(setting->conversion, count, sizeof *tags->items);
    for (; each && tags->items; each = each->next)
        tags->items[tags->count++] = tag_of(setting, each);
}

static void convert_class(const node_setting *setting)
{
    const char *name = !setting->value          ? NULL
                       : setting->value->object ? setting->value->object->name
                                                : setting->value->text;
    if (!ue_is_none(name))
        setting->param->name = setting->info->names == NAMES_FILTER ? convert_filter_name(setting->conversion, name)
                                                                    : convert_class_name(setting->conversion, name);
    else if (setting->value && setting->value->kind == UE_UNREAD)
        warn_of_value(setting);
}

static void note_call(const node_setting *setting, imported_tree *subtree, bool is_dynamic)
{
    imported_tree *tree = setting->conversion->tree;
    if (!is_dynamic)
        subtree->root_modes &= setting->node->parent_modes;
    ARRAY_EACH (each, tree->calls)
        if (each->tree == subtree && each->is_dynamic == is_dynamic)
            return;
    if (!ARRAY_PUSH(tree->calls, (tree_call){subtree, is_dynamic}))
        convert_fail(setting->conversion, "out of memory");
}

static imported_tree *find_subtree(const node_setting *setting, bool is_dynamic, error *why)
{
    struct conversion *conversion = setting->conversion;
    const ue_object *object =
        ue_project_resolve(&conversion->importer->project, setting->value->package, setting->value->object, why);
    if (!object)
        return NULL;
    if (!ue_same(object->class_name, "BehaviorTree")) {
        error_set(why, ERROR_INVALID, "is not a behaviour tree");
        return NULL;
    }
    imported_tree *subtree = import_tree_for(conversion->importer, object);
    if (!subtree) {
        convert_fail(conversion, "out of memory");
        return NULL;
    }
    note_call(setting, subtree, is_dynamic);
    const char *conflict = keys_conflict(conversion->tree, subtree);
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

static void convert_subtree(const node_setting *setting)
{
    bool is_dynamic = !setting->info->required;
    const ue_object *target = setting->value ? setting->value->object : NULL;
    error why = {0};
    const imported_tree *subtree = target ? find_subtree(setting, is_dynamic, &why) : NULL;
    const char *outcome = is_dynamic ? "it has no default tree" : "the task always fails";
    if (subtree)
        setting->param->name = subtree->name;
    else if (target)
        convert_warn(setting->conversion, setting->node->label, "the subtree %s %s: %s", ue_package_name(target),
                     why.text, outcome);
    else if (!is_dynamic)
        convert_warn(setting->conversion, setting->node->label, "it names no subtree: %s", outcome);
}

static void convert_constant(const node_setting *setting)
{
    name_target names = setting->info->names;
    if (setting->key)
        convert_warn(setting->conversion, setting->node->label,
                     "%s is bound to the key %s, but Copse binds only numbers: it is fixed", setting->info->unreal,
                     setting->key);
    if (names == NAMES_COOLDOWN_TAG || names == NAMES_SUBTREE_TAG)
        setting->param->name = tag_of(setting, setting->value);
    else if (names == NAMES_TREE)
        convert_subtree(setting);
    else if (setting->info->kind == PARAM_NAME)
        convert_class(setting);
    else if (setting->info->kind == PARAM_TAGS)
        convert_tags(setting);
    else if (setting->value && setting->info->kind == PARAM_CHOICE)
        convert_choice(setting);
    else if (setting->value && (setting->value->kind == UE_BOOL || setting->value->kind == UE_INT))
        setting->param->flag = setting->value->integer != 0;
    else if (setting->value)
        warn_of_value(setting);
}

/* These are left to key_nodes.c. */
static bool depends_on_key_type(const param_info *info)
{
    return info->kind == PARAM_VALUE || (info->kind == PARAM_KEY && info->permitted == KEYS_ANY) ||
           param_is_key_test(info);
}

/* The class inherits this property and does not use it. */
static void ignore_wait_time(struct conversion *conversion, source_node *node)
{
    (void)conversion;
    node_take(node, "WaitTime");
}

/* Copse tests the actor's own position, which is what switching this off asks for. */
static void ignore_goal_location(struct conversion *conversion, source_node *node)
{
    (void)conversion;
    node_take(node, "bUseNavAgentGoalLocation");
}

/* The service never ticks, and Copse has no rival focus. */
static void ignore_focus_settings(struct conversion *conversion, source_node *node)
{
    static const char *const unused[] = {"FocusPriority", "Interval", "RandomDeviation", "bCallTickOnSearchStart",
                                         "bRestartTimerOnEachActivation"};
    (void)conversion;
    for (size_t i = 0; i < COUNT_OF(unused); i++)
        node_take(node, unused[i]);
}

/* Unreal's loader copies an old asset's flag to bTrackMovingGoal without negating it. */
static void convert_direct_move(struct conversion *conversion, source_node *node)
{
    const ue_value *old_flag = node_take(node, "bDisablePathUpdateOnGoalLocationChange");
    bool is_old = node_take(node, "bProjectVectorGoalToNavigation") || old_flag ||
                  conversion->tree->object->package->version <= UE_LAST_OF_UNREAL_4;
    node_param(node->def, "direct")->flag = true;
    if (is_old && !ue_member_int(node->properties, "bUpdatedDeprecatedProperties"))
        node_param(node->def, "track_moving_goal")->flag = old_flag && old_flag->integer;
}

static void convert_move(struct conversion *conversion, source_node *node)
{
    const float usual_tolerance = 4.75F; /* 0.95 of the default radius. */
    number_param *tolerance = &node_param(node->def, "key_tolerance")->number;
    key_index goal = node_param(node->def, "key")->key;
    if (!node_flag(node->def, "observe_key") || !has_bit(key_at(conversion, goal)->types, KEY_VECTOR))
        *tolerance = (number_param){0, KEY_NONE};
    else if (!ue_member(node->properties, "ObservedBlackboardValueTolerance"))
        tolerance->value = usual_tolerance;
    if (ue_same(node->class_name, DIRECT_MOVE_CLASS))
        convert_direct_move(conversion, node);
}

static void fail_without_subtree(struct conversion *conversion, source_node *node)
{
    if (!node_name_of(node->def, NAMES_TREE))
        node_become_failure(conversion, node->def);
}

static void refuse_without_class(struct conversion *conversion, source_node *node)
{
    if (node_name_of(node->def, NAMES_CLASS))
        return;
    convert_warn(conversion, node->label, "it names no class: it is always false");
    node_become_constant(conversion, node->def, false);
}

/* Unreal's classes that need more than one property for each parameter. */
static const struct {
    const char *name;
    void (*convert)(struct conversion *conversion, source_node *node);
} special_classes[] = {
    {"BTDecorator_Blackboard", convert_key_test},
    {"BTDecorator_ConditionalLoop", convert_key_test},
    {"BTDecorator_CompareBBEntries", convert_compare_keys},
    {"BTDecorator_IsBBEntryOfClass", refuse_without_class},
    {"BTTask_RunBehavior", fail_without_subtree},
    {"BTTask_WaitBlackboardTime", ignore_wait_time},
    {"BTDecorator_IsAtLocation", ignore_goal_location},
    {"BTService_DefaultFocus", ignore_focus_settings},
    {"BTTask_MoveTo", convert_move},
};

static void convert_setting(struct conversion *conversion, source_node *node, const param_info *info)
{
    node_setting setting = {
        .conversion = conversion, .node = node, .info = info, .param = node_param_at(node->def, info)};
    setting.value = setting_unwrap(node_take(node, info->unreal), &setting.key);
    if (info->kind == PARAM_TIME)
        convert_time(&setting);
    else if (info->kind == PARAM_LENGTH || info->kind == PARAM_ANGLE || info->kind == PARAM_COUNT ||
             info->kind == PARAM_NUMBER)
        convert_number(&setting);
    else if (info->kind == PARAM_KEY)
        convert_key(&setting);
    else
        convert_constant(&setting);
}

void convert_settings(struct conversion *conversion, source_node *node)
{
    const node_type *type = node->def->type;
    PARAMS_EACH (info, type)
        if (info->unreal && !depends_on_key_type(info))
            convert_setting(conversion, node, info);
    for (size_t i = 0; type->unreal && i < COUNT_OF(special_classes); i++)
        if (ue_same(type->unreal, special_classes[i].name))
            special_classes[i].convert(conversion, node);
}

uint32_t convert_other_settings(struct conversion *conversion, source_node *node, const doc_value *fields)
{
    uint32_t converted = 0;
    PARAMS_EACH (info, node->def->type) {
        if (!info->unreal || depends_on_key_type(info) || doc_get(fields, info->name) ||
            !ue_member(node->properties, info->unreal))
            continue;
        convert_setting(conversion, node, info);
        converted |= 1U << (info - node->def->type->params);
    }
    return converted;
}
