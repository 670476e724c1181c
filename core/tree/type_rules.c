#include "core/tree/type_rules.h"

#include <stdarg.h>
#include <stdio.h>

static size_t position_of(const node_check *check, const char *param)
{
    return (size_t)(node_param(check->node, param) - check->node->params);
}

param_presence check_presence(const node_check *check, const char *param)
{
    return check->written[position_of(check, param)].presence;
}

void check_fail(const node_check *check, const char *param, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    report_error(check->found, check->written[position_of(check, param)].place, "%s: %s", param, text);
}

void check_same_key_type(const node_check *check, const char *first, const char *second)
{
    key_index first_key = node_param(check->node, first)->key, second_key = node_param(check->node, second)->key;
    if (first_key == KEY_NONE || second_key == KEY_NONE)
        return;
    const key_def *a = &check->tree->keys[first_key], *b = &check->tree->keys[second_key];
    if (a->type != b->type)
        check_fail(check, second, "'%s' is of type %s, but '%s' is of type %s", b->name, key_type_names[b->type],
                   a->name, key_type_names[a->type]);
    else if (!key_types_match(a, b))
        check_fail(check, second, "the enums '%s' and '%s' have different values", b->name, a->name);
}

node_facts node_facts_of(const node_def *node)
{
    node_facts facts = {.can_fail_its_node = node->type->is_condition, .tested_key = KEY_NONE};
    if (node->type->tell_facts)
        node->type->tell_facts(node, &facts);
    return facts;
}

void check_writable(const node_check *check, const char *param)
{
    if (node_param(check->node, param)->key == KEY_SELF)
        check_fail(check, param, "SelfActor always holds the agent's actor, and cannot be set");
}
