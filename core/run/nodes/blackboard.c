/* B40 */
#include "core/run/nodes/nodes.h"

#include "core/base/text.h"

/* `order` is 0 for less, 1 for equal and 2 for greater. */
static inline bool satisfies(key_op op, int order)
{
    /* A table, since a switch would be mispredicted. */
    static const uint8_t satisfying[] = {[OP_EQUAL] = 2,         [OP_NOT_EQUAL] = 5, [OP_LESS] = 1,
                                         [OP_LESS_OR_EQUAL] = 3, [OP_GREATER] = 4,   [OP_GREATER_OR_EQUAL] = 6};
    return satisfying[op] >> order & 1;
}

static NOINLINE bool test_text(const agent *self, const node_params *params)
{
    span text = board_text(self, params->key), part = params->value.cleared ? span_of("") : params->value.text;
    if (params->op == OP_EQUAL || params->op == OP_NOT_EQUAL)
        return text_equal_folded(text, part) == (params->op == OP_EQUAL);
    return text_contains_folded(text, part) == (params->op == OP_CONTAINS);
}

bool blackboard_test(agent *self, const flat_item *item)
{
    const key_value *given = &item->params->value;
    const void *field = record_at(self->state, item->key_offset);
    key_op op = item->params->op;
    if (op == OP_IS_SET || op == OP_IS_NOT_SET)
        return board_is_set_at(self, item->key_type, item->key_offset) == (op == OP_IS_SET);
    if (key_holds_text(item->key_type))
        return test_text(self, item->params);
    if (item->key_type == KEY_FLOAT) {
        float value = *(const float *)field, wanted = given->cleared ? 0 : given->real;
        return satisfies(op, (value >= wanted) + (value > wanted));
    }
    int32_t value = *(const int32_t *)field, wanted = given->cleared ? 0 : given->integer;
    return satisfies(op, (value >= wanted) + (value > wanted));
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
