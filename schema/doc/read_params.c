#include "schema/doc/read_params.h"
#include "core/base/text.h"
#include "core/tree/format_value.h"
#include "schema/doc/read_game_params.h"
#include "schema/doc/read_keys.h"

#include <float.h>
#include <stdio.h>

/* Reads {key: Name}. False if `value` is no map. */
static bool read_reference(tree_reader *in, const doc_value *value, key_index *key)
{
    static const char *const fields[] = {"key", NULL};
    if (value->kind != DOC_MAP)
        return false;
    doc_check_fields(value, fields, in->found);
    const doc_value *name = doc_require(value, "key", in->found);
    if (name)
        *key = read_key(in, name, 1U << KEY_INT | 1U << KEY_FLOAT);
    return true;
}

static void read_time(tree_reader *in, const doc_value *value, const param_info *info, time_param *time)
{
    double seconds = 0;
    if (read_reference(in, value, &time->key))
        return;
    if (!info->may_be_negative || (doc_number(value, -DBL_MAX, DBL_MAX, &seconds, in->found) && seconds >= 0))
        doc_seconds(value, &time->micros, in->found);
}

static void read_amount(tree_reader *in, const doc_value *value, param_kind kind, number_param *amount)
{
    const double most_centimetres = 1e30;
    double scale = kind == PARAM_LENGTH && in->tree->unit == UNIT_M ? CENTIMETRES_PER_METRE : 1, number;
    int64_t count;
    if (read_reference(in, value, &amount->key))
        return;
    if (kind == PARAM_COUNT) {
        if (doc_integer(value, 1, COUNT_MOST, &count, in->found))
            amount->value = (float)count;
    } else if (doc_number(value, 0, kind == PARAM_ANGLE ? ANGLE_MOST_DEGREES : most_centimetres / scale, &number,
                          in->found)) {
        amount->value = (float)(number * scale);
    }
}

static void read_key_list(tree_reader *in, const doc_value *value, const param_info *info, key_list *keys)
{
    const doc_value *list = doc_list(value, in->found);
    if (!list || !(keys->items = tree_reader_alloc(in, list->count, sizeof *keys->items)))
        return;
    DOC_EACH (item, list) {
        key_index key = read_key(in, item, info->permitted);
        bool is_new = key != KEY_NONE;
        for (uint32_t i = 0; i < keys->count && is_new; i++)
            is_new = keys->items[i] != key;
        if (is_new)
            keys->items[keys->count++] = key;
    }
}

static void read_events(tree_reader *in, const doc_value *value, uint32_t permitted, event_set *events)
{
    const size_t suffix = strlen("_ai");
    const doc_value *list = doc_list(value, in->found);
    *events = (event_set){0};
    DOC_EACH (item, list) {
        char stem[32];
        size_t size = strlen(item->text);
        bool ai = size > suffix && size < sizeof stem &&
                  text_equal_folded(span_of(item->text + size - suffix), span_of("_ai"));
        doc_value event = *item;
        if (ai) {
            snprintf(stem, sizeof stem, "%.*s", (int)(size - suffix), item->text);
            event.text = stem;
        }
        event.key = value->key;
        int kind;
        if (doc_choice_among(&event, event_kind_names, permitted, &kind, in->found))
            *(ai ? &events->ai : &events->generic) |= (uint16_t)(1U << kind);
    }
}

static void read_choice(tree_reader *in, const doc_value *value, const param_info *info, node_def *node)
{
    uint32_t permitted = info->permitted;
    bool tests_a_key = info->choices == key_op_names && !info->fallback && node->params.key != KEY_NONE;
    if (tests_a_key)
        permitted = key_type_ops(in->tree->keys[node->params.key].type);
    int chosen = term_find(info->choices, span_of(value->text));
    if (chosen >= 0 && !has_bit(permitted, (unsigned)chosen)) {
        buffer list = {0};
        spell_choices(&list, info->choices, permitted);
        const char *owner = tests_a_key ? key_type_names[in->tree->keys[node->params.key].type] : node->type->name;
        doc_fail(value, in->found, "%s%s does not permit '%s', only %s", owner, tests_a_key ? " key" : "",
                 info->choices[chosen], buffer_text(&list));
        buffer_free(&list);
    } else if (doc_choice_among(value, info->choices, permitted, &chosen, in->found)) {
        *(uint8_t *)param_field(&node->params, info) = (uint8_t)chosen;
    }
}

static void read_param(tree_reader *in, const doc_value *value, const param_info *info, node_def *node)
{
    void *field = param_field(&node->params, info);
    bool left_out = value->kind == DOC_NULL && !info->required && !info->fallback;
    switch (info->kind) {
    case PARAM_BOOL:
        doc_bool(value, field, in->found);
        break;
    case PARAM_CHOICE:
        read_choice(in, value, info, node);
        break;
    case PARAM_TIME:
        read_time(in, value, info, field);
        break;
    case PARAM_LENGTH:
    case PARAM_ANGLE:
    case PARAM_COUNT:
        read_amount(in, value, info->kind, field);
        break;
    case PARAM_KEY:
        if (!left_out)
            *(key_index *)field = read_key(in, value, info->permitted);
        break;
    case PARAM_KEYS:
        read_key_list(in, value, info, field);
        break;
    case PARAM_VALUE:
        if (node->params.key != KEY_NONE)
            read_value(in, value, &in->tree->keys[node->params.key], field);
        break;
    case PARAM_NAME:
        if (!left_out)
            read_name(in, value, field);
        break;
    case PARAM_TAGS:
        if (value->kind == DOC_NULL)
            doc_expected(value, "a list", in->found);
        read_names(in, value, field);
        break;
    case PARAM_EVENTS:
        read_events(in, value, info->permitted, field);
        break;
    case PARAM_GAME_MAP:
        read_game_params(in, value, &node->params);
        break;
    }
}

/* The defaults that follow from the type of `key`. */
static void imply_from_key(const tree_reader *in, const param_info *info, node_params *params)
{
    if (params->key == KEY_NONE)
        return;
    key_type type = in->tree->keys[params->key].type;
    if (info->kind == PARAM_VALUE)
        params->value = (key_value){.type = type, .cleared = true, .text = {"", 0}};
    else if (info->choices == key_op_names && !info->fallback)
        params->op = (uint8_t)key_type_default_op(type);
}

static void check_same_type(tree_reader *in, const doc_value *at, key_index first, key_index second)
{
    if (!at || first == KEY_NONE || second == KEY_NONE)
        return;
    const key_def *a = &in->tree->keys[first], *b = &in->tree->keys[second];
    if (a->type != b->type)
        doc_fail(at, in->found, "'%s' is of type %s, but '%s' is of type %s", b->name, key_type_names[b->type], a->name,
                 key_type_names[a->type]);
    else if (!key_types_match(a, b))
        doc_fail(at, in->found, "the enums '%s' and '%s' have different values", b->name, a->name);
}

static void check_set_key(tree_reader *in, const doc_value *fields, const node_params *params)
{
    const doc_value *from = doc_get(fields, "from");
    if ((from && from->kind != DOC_NULL) == (doc_get(fields, "value") != NULL))
        report_error(in->found, fields->place, "set_key needs either 'value' or 'from'");
    if (params->key == KEY_SELF)
        doc_fail(doc_get(fields, "key"), in->found, "SelfActor always holds the agent's actor, and cannot be set");
    check_same_type(in, from, params->key, params->from);
}

static void check_origin_has_front(tree_reader *in, const doc_value *fields, key_index origin, const char *when)
{
    if (origin != KEY_NONE && in->tree->keys[origin].type != KEY_ACTOR)
        doc_fail(doc_get(fields, "origin"), in->found, "%s, '%s' must be an actor key: a vector faces nowhere", when,
                 in->tree->keys[origin].name);
}

static void check_together(tree_reader *in, const doc_value *fields, const node_def *node)
{
    const node_params *params = &node->params;
    const doc_value *direction = doc_get(fields, "direction");
    if (node->type->kind == TASK_SET_KEY)
        check_set_key(in, fields, params);
    else if (node->type->kind == DECORATOR_COMPARE_KEYS)
        check_same_type(in, doc_get(fields, "key_b"), params->key_a, params->key_b);
    else if (node->type->kind == DECORATOR_CONE_CHECK && (!direction || direction->kind == DOC_NULL))
        check_origin_has_front(in, fields, params->origin, "without a direction");
    else if (node->type->kind == DECORATOR_KEEP_IN_CONE && params->axis == AXIS_FORWARD)
        check_origin_has_front(in, fields, params->origin, "with 'axis: forward'");
}

void read_params(tree_reader *in, const doc_value *fields, node_def *node, abort_mode inherited)
{
    const node_type *type = node->type;
    node_params_default(type, &node->params);
    if (type->role == ROLE_DECORATOR)
        node->params.aborts = (uint8_t)node_type_default_aborts(type, inherited);
    for (const param_info *info = type->params; info < type->params + type->param_count; info++) {
        const doc_value *value = doc_get(fields, info->name);
        imply_from_key(in, info, &node->params);
        if (value)
            read_param(in, value, info, node);
        else if (info->required)
            report_error(in->found, fields->place, "%s needs '%s'", type->name, info->name);
    }
    check_together(in, fields, node);
}
