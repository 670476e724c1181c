#include "schema/doc/read_params.h"

#include "core/base/text.h"
#include "core/tree/format_value.h"
#include "core/tree/node_params.h"
#include "core/tree/type_rules.h"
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

static void read_number(tree_reader *in, const doc_value *value, const param_info *info, number_param *amount)
{
    double number;
    int64_t whole;
    if (read_reference(in, value, &amount->key))
        return;
    if (info->is_whole && doc_integer(value, (int64_t)info->least, (int64_t)info->most, &whole, in->found))
        amount->value = (float)whole;
    else if (!info->is_whole && doc_number(value, info->least, info->most, &number, in->found))
        amount->value = (float)number;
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
    const key_def *tested = param_is_key_test(info) ? node_subject_key(in->tree, node) : NULL;
    if (tested)
        permitted = key_type_ops(tested->type);
    int chosen = term_find(info->choices, span_of(value->text));
    if (chosen >= 0 && !has_bit(permitted, (unsigned)chosen)) {
        buffer list = {0};
        format_choices(&list, info->choices, permitted);
        const char *owner = tested ? key_type_names[tested->type] : node->type->name;
        doc_fail(value, in->found, "%s%s does not permit '%s', only %s", owner, tested ? " key" : "",
                 info->choices[chosen], buffer_text(&list));
        buffer_free(&list);
    } else if (doc_choice_among(value, info->choices, permitted, &chosen, in->found)) {
        node_param_at(node, info)->choice = (uint8_t)chosen;
    }
}

static const node_type *read_part_type(tree_reader *in, const doc_value *fields, const part_set *set)
{
    if (!parts_have_types(set))
        return set->types;
    spelling near = {0};
    const doc_value *name = doc_require(fields, "type", in->found);
    if (!name || !doc_name(name, &near.wrong, in->found))
        return NULL;
    for (const node_type *type = set->types; type->name; type++) {
        if (text_equal_folded(span_of(type->name), span_of(near.wrong)))
            return type;
        spelling_offer(&near, type->name);
    }
    doc_unknown(name, set->name, near.best, in->found);
    return NULL;
}

/* False if the part has no type, which has been reported. */
static bool read_part(tree_reader *in, const doc_value *fields, const part_set *set, node_def *part)
{
    if (fields->kind != DOC_MAP)
        return doc_expected(fields, "a map", in->found);
    const node_type *type = read_part_type(in, fields, set);
    param_value *params = type ? tree_reader_alloc(in, type->param_count, sizeof *params) : NULL;
    if (!params)
        return false;
    *part = (node_def){.name = type->name, .place = tree_reader_place(in, fields->place)};
    node_set_type(part, type, params);
    const char *known[NODE_MOST_PARAMS + 2] = {0};
    for (uint32_t i = 0; i < type->param_count; i++)
        known[i] = type->params[i].name;
    known[type->param_count] = parts_have_types(set) ? "type" : NULL;
    doc_check_fields(fields, known, in->found);
    read_params(in, fields, part, ABORTS_NONE);
    return true;
}

static void read_parts(tree_reader *in, const doc_value *value, const part_set *set, node_def_list *parts)
{
    if (set->most && !doc_list(value, in->found))
        return;
    if (set->most && value->count > set->most) {
        doc_fail(value, in->found, "%u are over the limit of %u", value->count, set->most);
        return;
    }
    uint32_t count = set->most ? value->count : 1;
    parts->items = tree_reader_alloc(in, count, sizeof *parts->items);
    for (uint32_t i = 0; parts->items && i < count; i++)
        parts->count += read_part(in, set->most ? &value->items[i] : value, set, &parts->items[parts->count]);
}

static void read_param(tree_reader *in, const doc_value *value, const param_info *info, node_def *node)
{
    param_value *param = node_param_at(node, info);
    bool left_out = value->kind == DOC_NULL && !info->required && !info->fallback;
    switch (info->kind) {
    case PARAM_BOOL:
        doc_bool(value, &param->flag, in->found);
        break;
    case PARAM_CHOICE:
        read_choice(in, value, info, node);
        break;
    case PARAM_TIME:
        read_time(in, value, info, &param->time);
        break;
    case PARAM_LENGTH:
    case PARAM_ANGLE:
    case PARAM_COUNT:
        read_amount(in, value, info->kind, &param->number);
        break;
    case PARAM_NUMBER:
        read_number(in, value, info, &param->number);
        break;
    case PARAM_KEY:
        if (!left_out)
            param->key = read_key(in, value, info->permitted);
        break;
    case PARAM_KEYS:
        read_key_list(in, value, info, &param->keys);
        break;
    case PARAM_VALUE:
        if (node_subject_key(in->tree, node))
            read_value(in, value, node_subject_key(in->tree, node), &param->value);
        break;
    case PARAM_NAME:
        if (!left_out)
            read_name(in, value, &param->name);
        break;
    case PARAM_TAGS:
        if (value->kind == DOC_NULL)
            doc_expected(value, "a list", in->found);
        read_names(in, value, &param->tags);
        break;
    case PARAM_EVENTS:
        read_events(in, value, info->permitted, &param->events);
        break;
    case PARAM_PARTS:
        if (!left_out)
            read_parts(in, value, info->parts, &param->parts);
        break;
    case PARAM_GAME_MAP:
        read_game_params(in, value, &param->game);
        break;
    }
}

static void read_all_but(tree_reader *in, const doc_value *fields, node_def *node, abort_mode inherited, uint32_t kept)
{
    const node_type *type = node->type;
    node_check check = {.tree = in->tree, .node = node, .found = in->found};
    PARAMS_EACH (info, type) {
        if (has_bit(kept, (unsigned)(info - type->params)))
            continue;
        const doc_value *value = doc_get(fields, info->name);
        *node_param_at(node, info) = node_implied_param(in->tree, node, info, inherited);
        if (value) {
            check.written[info - type->params].presence = value->kind == DOC_NULL ? PARAM_NULL : PARAM_GIVEN;
            check.written[info - type->params].place = value->place;
            read_param(in, value, info, node);
        } else if (info->required) {
            report_error(in->found, fields->place, "%s needs '%s'", type->name, info->name);
        }
    }
    if (type->check)
        type->check(&check);
}

void read_params(tree_reader *in, const doc_value *fields, node_def *node, abort_mode inherited)
{
    read_all_but(in, fields, node, inherited, 0);
}

void read_other_params(tree_reader *in, const doc_value *fields, node_def *node, uint32_t kept)
{
    read_all_but(in, fields, node, ABORTS_NONE, kept);
}
