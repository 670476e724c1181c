#include "cli/unreal/nodes/replacement.h"

#include "cli/unreal/convert/blackboard.h"
#include "cli/unreal/convert/key_values.h"
#include "cli/unreal/nodes/settings.h"
#include "cli/unreal/query/query.h"
#include "cli/unreal/uasset/names.h"
#include "core/base/text.h"
#include "core/tree/node_params.h"

enum { MOST_VALUE_DEPTH = 4 };

typedef struct replacement {
    struct conversion *conversion;
    source_node *node;
    const game_class *game;
} replacement;

static void refuse(const replacement *at, const doc_value *value, const char *why)
{
    if (!at->conversion->failed)
        doc_fail(value, &at->conversion->tree->found, "%s", why);
    convert_fail_for_overrides(at->conversion, at->node->label);
}

/* ---- Properties ---- */

/* A DOC_NULL for what has no value. A key is only its name where the parameter is a key. */
static doc_value field_of(struct conversion *conversion, const ue_value *value, bool wants_key, int depth)
{
    const char *key;
    value = setting_unwrap(value, &key);
    if (key)
        return wants_key ? field_text(key) : field_key_reference(conversion, key);
    if (value && ue_same(value->type, "GameplayTag"))
        value = ue_member(value, "TagName");
    doc_value made = field_empty(DOC_NULL);
    double number;
    if (!value || depth > MOST_VALUE_DEPTH || (value->text && ue_is_none(value->text)))
        return made;
    if (ue_number(value, &number))
        return field_number(conversion, number);
    if (value->kind == UE_BOOL)
        return field_bool(value->integer);
    if (value->text)
        return field_text(value->kind == UE_ENUM ? convert_enumerator(conversion, value) : value->text);
    if (value->object)
        return field_text(convert_class_name(conversion, value->object->name));
    if (value->kind != UE_LIST)
        return made;
    const ue_value *each = convert_items(conversion, value, &made.count);
    doc_value *items = convert_alloc(conversion, made.count, sizeof *items);
    for (uint32_t i = 0; items && each; each = each->next)
        items[i++] = field_of(conversion, each, wants_key, depth + 1);
    return (doc_value){.kind = DOC_LIST, .text = "", .items = items, .count = items ? made.count : 0};
}

/* Unreal stores no zero. */
static doc_value zero_for(struct conversion *conversion, const param_info *info)
{
    bool is_amount = info->kind >= PARAM_TIME && info->kind <= PARAM_NUMBER;
    return is_amount                  ? field_number(conversion, 0)
           : info->kind == PARAM_BOOL ? field_bool(false)
                                      : field_empty(DOC_NULL);
}

static void warn_of_absence(const replacement *at, const param_info *info, const char *name)
{
    spelling near = {.wrong = name};
    for (const ue_value *each = at->node->properties->first; each; each = each->next)
        spelling_offer(&near, each->name);
    convert_warn(
        at->conversion, at->node->label,
        "it has no value for the property %s%s%s%s: %s has its default; `defaults` in the overrides can give one", name,
        near.best ? " (did you mean " : "", near.best ? near.best : "", near.best ? "?)" : "", info->name);
}

static doc_value property_for(const replacement *at, const param_info *info, const doc_value *reference)
{
    const doc_value *name = doc_get(reference, "property");
    if (reference->count != 1 || name->kind != DOC_SCALAR) {
        refuse(at, reference, "expected {property: Name}");
        return field_empty(DOC_NULL);
    }
    const ue_value *value = ue_member(at->node->properties, name->text);
    doc_value made = field_of(at->conversion, value, info->kind == PARAM_KEY, 0);
    bool is_declared = ue_member(&at->game->variables, name->text) && !ue_member(&at->game->unknowns, name->text);
    if (made.kind == DOC_NULL && is_declared)
        made = zero_for(at->conversion, info);
    else if (!value)
        warn_of_absence(at, info, name->text);
    if (info->names == NAMES_FILTER && made.kind == DOC_SCALAR && !convert_filter_name(at->conversion, made.text))
        made = field_empty(DOC_NULL);
    if (info->kind == PARAM_TAGS && made.kind == DOC_SCALAR) {
        doc_value list = field_empty(DOC_LIST);
        fields_put(at->conversion, &list, NULL, made);
        made = list;
    }
    made.place = reference->place;
    return made;
}

static doc_value with_properties(const replacement *at, const node_type *type, const doc_value *fields);

static doc_value parts_with_properties(const replacement *at, const part_set *set, const doc_value *parts)
{
    const node_type *type = part_type_of(set, parts);
    if (parts->kind != DOC_LIST)
        return type && parts->kind == DOC_MAP ? with_properties(at, type, parts) : *parts;
    doc_value made = *parts;
    made.count = 0;
    for (uint32_t i = 0; i < parts->count && i <= set->most; i++)
        fields_put(at->conversion, &made, NULL, parts_with_properties(at, set, &parts->items[i]));
    return made;
}

/* A field whose property has no value is left out. */
static doc_value with_properties(const replacement *at, const node_type *type, const doc_value *fields)
{
    doc_value made = *fields;
    made.count = 0;
    for (uint32_t i = 0; i < fields->count && i <= NODE_MOST_PARAMS && convert_step(at->conversion); i++) {
        const doc_value *each = &fields->items[i];
        const param_info *info = node_type_param(type, each->key);
        bool is_property = info && doc_get(each, "property");
        doc_value value = is_property                         ? property_for(at, info, each)
                          : info && info->kind == PARAM_PARTS ? parts_with_properties(at, info->parts, each)
                                                              : *each;
        if (!is_property || value.kind != DOC_NULL || info->kind == PARAM_VALUE)
            fields_put(at->conversion, &made, each->key, value);
    }
    return made;
}

/* ---- The node ---- */

uint32_t take_inherited_settings(struct conversion *conversion, source_node *node, doc_value *fields)
{
    const node_type *custom = type_named(ROLE_SERVICE, "custom"), *type = node->def->type;
    uint32_t kept = convert_other_settings(conversion, node, fields);
    /* Built-in services have defaults of their own, and `custom` has Unreal's. */
    PARAMS_EACH (info, type) {
        const param_info *usual = type->role == ROLE_SERVICE ? node_type_param(custom, info->name) : NULL;
        if (usual && !doc_get(fields, info->name) && !has_bit(kept, (unsigned)(info - type->params)))
            fields_put(conversion, fields, info->name, (doc_value){.kind = DOC_SCALAR, .text = usual->fallback});
    }
    return kept;
}

static const node_type *replacing_type(const replacement *at, node_role role, const doc_value *name)
{
    spelling near = {.wrong = name->text};
    NODE_TYPES_EACH (type) {
        bool can_replace = type->role == role && !type->takes_operands && type->subtree == SUBTREE_NONE &&
                           !node_type_param(type, "params");
        if (can_replace && ue_same(type->name, name->text))
            return type;
        if (can_replace)
            spelling_offer(&near, type->name);
    }
    refuse(at, name,
           convert_format(at->conversion, "%s is a %s, and '%s' is no built-in that can replace one%s%s%s",
                          at->game->handler, node_role_names[role], name->text, near.best ? "; did you mean '" : "",
                          near.best ? near.best : "", near.best ? "'?" : ""));
    return NULL;
}

/* A subclass of Run EQS Query has its query. */
static doc_value with_own_query(const replacement *at, doc_value fields)
{
    converted_query query = convert_query(at->conversion, at->node);
    if (*query.lacks)
        refuse(at, &fields, convert_format(at->conversion, "Copse cannot run its query: %s", query.lacks));
    DOC_EACH (each, &query.fields)
        if (!doc_get(&fields, each->key))
            fields_put(at->conversion, &fields, each->key, *each);
    return fields;
}

/* The designer's Inverse Condition applies on top of an `invert` that the class has by nature. */
static void apply_inversion(const replacement *at, const doc_value *fields)
{
    param_value *invert = node_find_param(at->node->def, "invert");
    if (!ue_member_int(at->node->properties, "bInverseCondition"))
        return;
    if (!invert)
        refuse(at, fields, "a node of this class has Inverse Condition, and this type has no 'invert'");
    else if (doc_get(fields, "invert"))
        invert->flag = !invert->flag;
}

void convert_replacement(struct conversion *conversion, source_node *node, node_role role, game_class *game)
{
    replacement at = {conversion, node, game};
    const doc_value *given = game->overrides->built_in;
    if (!given) {
        report_error(&conversion->tree->found, game->overrides->place,
                     "only a decorator or service can be left out; a task can be {type: finish_with_result}");
        convert_fail_for_overrides(conversion, node->label);
        return;
    }
    const node_type *type = replacing_type(&at, role, doc_get(given, "type"));
    if (!type)
        return;
    game->needs_source |= role > ROLE_TASK;
    node->def->name = node->def->name ? node->def->name : game->handler;
    node_become(conversion, node->def, type);
    if (given->count == 1 && type->unreal && !node_find_param(node->def, "from")) {
        convert_settings(conversion, node);
        return;
    }
    doc_value fields = with_properties(&at, type, given);
    if (node_find_param(node->def, "generate") && !doc_get(given, "generate"))
        fields = with_own_query(&at, fields);
    uint32_t kept = take_inherited_settings(conversion, node, &fields);
    fields_read_override(conversion, node, fields, kept);
    apply_inversion(&at, &fields);
}
