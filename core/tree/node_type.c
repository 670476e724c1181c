#include "core/tree/node_type.h"

#include <math.h>
#include <stdlib.h>

const char *const node_role_names[] = {"composite", "task", "decorator", "service", NULL};
const char *const abort_mode_names[] = {"none", "self", "lower_priority", "both", NULL};
const char *const key_op_names[] = {"is_set",  "is_not_set",       "equal",    "not_equal",    "less", "less_or_equal",
                                    "greater", "greater_or_equal", "contains", "not_contains", NULL};

const param_info *node_type_param(const node_type *type, const char *name)
{
    for (uint32_t i = 0; i < type->param_count; i++)
        if (strcmp(type->params[i].name, name) == 0)
            return &type->params[i];
    return NULL;
}

uint32_t key_type_ops(key_type type)
{
    const uint32_t equality = 1U << OP_EQUAL | 1U << OP_NOT_EQUAL;
    switch (type) {
    case KEY_INT:
    case KEY_FLOAT:
    case KEY_ENUM:
        return equality | 1U << OP_LESS | 1U << OP_LESS_OR_EQUAL | 1U << OP_GREATER | 1U << OP_GREATER_OR_EQUAL;
    case KEY_NAME:
    case KEY_STRING:
        return equality | 1U << OP_CONTAINS | 1U << OP_NOT_CONTAINS;
    default:
        return 1U << OP_IS_SET | 1U << OP_IS_NOT_SET;
    }
}

key_op key_type_default_op(key_type type)
{
    return has_bit(key_type_ops(type), OP_IS_SET) ? OP_IS_SET : OP_EQUAL;
}

abort_mode node_type_default_aborts(const node_type *type, abort_mode inherited)
{
    if (has_bit(type->abort_modes, inherited))
        return inherited;
    return has_bit(type->abort_modes, ABORTS_NONE) ? ABORTS_NONE : ABORTS_SELF;
}

static uint16_t events_named(const char *list)
{
    uint16_t events = 0;
    for (size_t length; *(list += strspn(list, "[, ]")); list += length) {
        length = strcspn(list, ",]");
        events |= (uint16_t)(1U << term_find(event_kind_names, (span){list, length}));
    }
    return events;
}

param_value param_default(const param_info *info)
{
    const char *text = info->fallback;
    param_value value;
    memset(&value, 0, sizeof value);
    switch (info->kind) {
    case PARAM_BOOL:
        value.flag = strcmp(text, "true") == 0;
        break;
    case PARAM_CHOICE:
        value.choice = text ? (uint8_t)term_find(info->choices, span_of(text)) : 0;
        break;
    case PARAM_TIME:
        value.time.key = KEY_NONE;
        micros_from_seconds(strtod(text, NULL), &value.time.micros);
        break;
    case PARAM_LENGTH:
    case PARAM_ANGLE:
    case PARAM_COUNT:
    case PARAM_NUMBER:
        value.number = (number_param){text ? strtof(text, NULL) : INFINITY, KEY_NONE};
        break;
    case PARAM_KEY:
        value.key = text ? KEY_SELF : KEY_NONE;
        break;
    case PARAM_VALUE:
        value.value.cleared = true;
        break;
    case PARAM_EVENTS:
        value.events.generic = events_named(text);
        break;
    default:
        break;
    }
    return value;
}
