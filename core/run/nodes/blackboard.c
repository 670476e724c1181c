/* B40 */
#include "core/run/nodes/nodes.h"

#include "core/base/text.h"

static bool compare(key_op op, double value, double wanted)
{
    /* Which of less, equal and greater satisfy each comparison: a table, since a switch would be mispredicted. */
    static const uint8_t satisfying[] = {[OP_EQUAL] = 2,         [OP_NOT_EQUAL] = 5, [OP_LESS] = 1,
                                         [OP_LESS_OR_EQUAL] = 3, [OP_GREATER] = 4,   [OP_GREATER_OR_EQUAL] = 6};
    return satisfying[op] >> ((value >= wanted) + (value > wanted)) & 1;
}

bool blackboard_test(agent *self, const flat_item *item)
{
    const node_params *params = item->params;
    const key_value *wanted = &params->value;
    key_op op = params->op;
    if (op == OP_IS_SET || op == OP_IS_NOT_SET)
        return board_is_set(self, params->key) == (op == OP_IS_SET);
    key_type type = board_type(self, params->key);
    if (type == KEY_FLOAT)
        return compare(op, *(const float *)board_field(self, params->key), wanted->cleared ? 0 : wanted->real);
    if (!key_holds_text(type))
        return compare(op, *(const int32_t *)board_field(self, params->key), wanted->cleared ? 0 : wanted->integer);
    span text = board_text(self, params->key), part = wanted->cleared ? span_of("") : wanted->text;
    if (op == OP_EQUAL || op == OP_NOT_EQUAL)
        return text_equal_folded(text, part) == (op == OP_EQUAL);
    return text_contains_folded(text, part) == (op == OP_CONTAINS);
}

void blackboard_describe(agent *self, const flat_item *item, buffer *out)
{
    /* For each test: as it is written, and inverted. */
    static const char *const demands[][2] = {
        [OP_IS_SET] = {"be set", "be unset"},
        [OP_IS_NOT_SET] = {"be unset", "be set"},
        [OP_EQUAL] = {"be", "not be"},
        [OP_NOT_EQUAL] = {"not be", "be"},
        [OP_LESS] = {"be below", "be at least"},
        [OP_LESS_OR_EQUAL] = {"be at most", "be above"},
        [OP_GREATER] = {"be above", "be at most"},
        [OP_GREATER_OR_EQUAL] = {"be at least", "be below"},
        [OP_CONTAINS] = {"contain", "not contain"},
        [OP_NOT_CONTAINS] = {"not contain", "contain"},
    };
    const node_params *params = item->params;
    board_describe(self, params->key, out);
    if (board_type(self, params->key) == KEY_BOOL) {
        buffer_printf(out, ", must be %s", (params->op == OP_IS_SET) != params->invert ? "true" : "false");
        return;
    }
    buffer_printf(out, ", must %s", demands[params->op][params->invert]);
    if (params->op == OP_IS_SET || params->op == OP_IS_NOT_SET)
        return;
    buffer_put_u8(out, ' ');
    board_describe_value(self, params->key, &params->value, out);
}

const item_behaviour blackboard_behaviour = {.holds = blackboard_test, .describe = blackboard_describe};
