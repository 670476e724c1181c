#include "cli/unreal/nodes/key_nodes.h"

#include "cli/unreal/convert/key_values.h"
#include "cli/unreal/convert/keys.h"
#include "core/base/limits.h"
#include "core/tree/node_params.h"

#include <math.h>

enum { KEYS_ORDERED = KEYS_NUMBER | KEYS_OF(KEY_ENUM), KEYS_SETTABLE = KEYS_ANY & ~(KEYS_ORDERED | KEYS_TEXT) };
enum { EQUALITY_OPERATIONS = 2, TEXT_OPERATIONS = 4 };

/* The types of key that a Blackboard decorator's stored settings point to. */
static uint32_t types_tested(const ue_value *properties)
{
    const char *wording = ue_member_text(properties, "CachedDescription");
    const char *last_word = wording ? strrchr(wording, ' ') : NULL;
    int64_t operation = ue_member_int(properties, "OperationType");
    if (last_word && strcmp(last_word, " Set") == 0 && operation < EQUALITY_OPERATIONS)
        return KEYS_SETTABLE;
    if (ue_member(properties, "FloatValue"))
        return KEYS_OF(KEY_FLOAT);
    if (ue_member(properties, "IntValue"))
        return KEYS_OF(KEY_INT) | KEYS_OF(KEY_ENUM);
    if (ue_member(properties, "ArithmeticOperation") || operation >= TEXT_OPERATIONS)
        return KEYS_ORDERED;
    if (ue_member(properties, "StringValue") || ue_member(properties, "TextOperation"))
        return KEYS_TEXT | KEYS_OF(KEY_ENUM);
    if (operation >= EQUALITY_OPERATIONS || (wording && strstr(wording, "Equal To")))
        return KEYS_ORDERED | KEYS_TEXT;
    return ue_member(properties, "BasicOperation") ? KEYS_SETTABLE : KEYS_ANY;
}

/* Unreal numbers the operations of each type of key in the order that key_op has them. */
static bool nth_operation(key_type type, int64_t number, uint8_t *op)
{
    for (unsigned each = 0; key_op_names[each]; each++)
        if (has_bit(key_type_ops(type), each) && number-- == 0) {
            *op = (uint8_t)each;
            return true;
        }
    return false;
}

static void make_test_constant(struct conversion *conversion, source_node *node, const char *why, bool value)
{
    convert_warn(conversion, node->label, "%s: the test is always %s", why, value ? "true" : "false");
    node_test_constant(node->def, value);
}

void convert_key_test(struct conversion *conversion, source_node *node)
{
    static const char *const others[] = {"OperationType", "IntValue",       "FloatValue",
                                         "StringValue",   "BasicOperation", "ArithmeticOperation",
                                         "TextOperation", "NotifyObserver"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        node_take(node, others[i]);
    key_index *tested = &node_param(node->def, "key")->key;
    uint8_t *op = &node_param(node->def, "op")->choice;
    key_value *wanted = &node_param(node->def, "value")->value;
    *tested = setting_key(conversion, node, "BlackboardKey", types_tested(node->properties));
    if (*tested == KEY_NONE) {
        make_test_constant(conversion, node, "it chooses no key", false);
        return;
    }
    const import_key *key = key_at(conversion, *tested);
    if (!key->is_settled)
        return;
    key_type type = wanted->type = key->def.type;
    const char *operand = type == KEY_FLOAT ? "FloatValue" : key->types & KEYS_TEXT ? "StringValue" : "IntValue";
    const ue_value *value = key->types & KEYS_SETTABLE ? NULL : ue_member(node->properties, operand);
    int64_t operation = ue_member_int(node->properties, "OperationType");
    if (operation < 0 || !nth_operation(type, operation, op)) {
        make_test_constant(conversion, node, "its OperationType does not suit the type of its key", false);
    } else if (value && !convert_key_value(conversion, value, &key->def, wanted)) {
        bool is_less = *op == OP_LESS || *op == OP_LESS_OR_EQUAL;
        bool is_greater = *op == OP_GREATER || *op == OP_GREATER_OR_EQUAL;
        bool is_above = value->integer > 0 || value->real > 0;
        make_test_constant(conversion, node,
                           convert_format(conversion, "%s can never hold its %s", key->def.name, operand),
                           *op == OP_NOT_EQUAL || *op == OP_NOT_CONTAINS || (is_above ? is_less : is_greater));
    }
}

/* Narrows the possible types of each key by those of the other, and returns whether they are alike. */
static bool pair_keys(struct conversion *conversion, key_index first, key_index second)
{
    import_key *a = key_at(conversion, first), *b = key_at(conversion, second);
    if (!(a->types & b->types))
        return false;
    a->types = b->types = a->types & b->types;
    if (a->is_settled != b->is_settled)
        (a->is_settled ? b : a)->def.values = (a->is_settled ? a : b)->def.values;
    return !a->is_settled || !b->is_settled || key_types_match(&a->def, &b->def);
}

void convert_compare_keys(struct conversion *conversion, source_node *node)
{
    key_index a = node_param(node->def, "key_a")->key = setting_key(conversion, node, "BlackboardKeyA", KEYS_ANY);
    key_index b = node_param(node->def, "key_b")->key = setting_key(conversion, node, "BlackboardKeyB", KEYS_ANY);
    if (pair_keys(conversion, a, b))
        return;
    convert_warn(conversion, node->label, "%s and %s are of different types: the test is always false",
                 key_at(conversion, a)->def.name, key_at(conversion, b)->def.name);
    node_become_constant(conversion, node->def, false);
}

void convert_set_key(struct conversion *conversion, source_node *node, key_type type)
{
    key_index *target = &node_param(node->def, "key")->key, *source = &node_param(node->def, "from")->key;
    key_value *written = &node_param(node->def, "value")->value;
    uint32_t types = KEYS_OF(type) | (type == KEY_ENUM ? KEYS_OF(KEY_INT) : 0);
    const char *from;
    const ue_value *value = setting_unwrap(node_take(node, "Value"), &from);
    *target = setting_key(conversion, node, "BlackboardKey", types);
    if (*target == KEY_NONE || *target == KEY_SELF || !(key_at(conversion, *target)->types & types)) {
        convert_warn(conversion, node->label, "it has no key that it can set: it always fails");
        node_become_failure(conversion, node->def);
        return;
    }
    written->type = key_at(conversion, *target)->def.type;
    if (from) {
        *source = keys_use(conversion, node->label, from, types);
        if (pair_keys(conversion, *target, *source))
            return;
        convert_warn(conversion, node->label, "the key %s is of another type: it sets its fixed value", from);
        *source = KEY_NONE;
    }
    const import_key *key = key_at(conversion, *target);
    if (!value)
        written->cleared = key->types & (KEYS_OF(KEY_ACTOR) | KEYS_OF(KEY_CLASS));
    else if (key->is_settled && !convert_key_value(conversion, value, &key->def, written))
        convert_warn(conversion, node->label, "%s cannot hold its Value: it clears the key", key->def.name);
}
