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

static bool has_actor(agent *self, const flat_item *item)
{
    return board_target_at(self, item->key_offset) != NO_SLOT;
}

static bool lacks_actor(agent *self, const flat_item *item)
{
    return !has_actor(self, item);
}

static bool is_in_range(agent *self, const flat_item *item)
{
    return *(const uint32_t *)record_at(self->state, item->key_offset) - item->passing.first <= item->passing.span;
}

/* False if no number passes. */
static bool find_range(key_op op, int64_t wanted, number_range *passing)
{
    int64_t first = op == OP_NOT_EQUAL || op == OP_GREATER        ? wanted + 1
                    : op == OP_EQUAL || op == OP_GREATER_OR_EQUAL ? wanted
                                                                  : INT32_MIN;
    int64_t last = op == OP_NOT_EQUAL                         ? wanted + UINT32_MAX
                   : op == OP_LESS                            ? wanted - 1
                   : op == OP_EQUAL || op == OP_LESS_OR_EQUAL ? wanted
                                                              : INT32_MAX;
    *passing = (number_range){(uint32_t)first, (uint32_t)(last - first)};
    return first <= last;
}

static const item_behaviour *variant(flat_item *item)
{
    static const item_behaviour with_actor = {.holds = has_actor, .describe = blackboard_describe},
                                without_actor = {.holds = lacks_actor, .describe = blackboard_describe},
                                in_range = {.holds = is_in_range, .describe = blackboard_describe};
    const key_value *given = &item->params->value;
    key_op op = item->params->op;
    if (item->key_type == KEY_ACTOR && item->params->key != KEY_SELF)
        return op == OP_IS_SET ? &with_actor : op == OP_IS_NOT_SET ? &without_actor : NULL;
    if (item->key_type != KEY_BOOL && item->key_type != KEY_INT && item->key_type != KEY_ENUM)
        return NULL;
    bool found = op == OP_IS_SET || op == OP_IS_NOT_SET
                     ? find_range(op == OP_IS_SET ? OP_NOT_EQUAL : OP_EQUAL, 0, &item->passing)
                     : find_range(op, given->cleared ? 0 : given->integer, &item->passing);
    return found ? &in_range : NULL;
}

const item_behaviour blackboard_behaviour = {
    .holds = blackboard_test, .describe = blackboard_describe, .variant = variant};
