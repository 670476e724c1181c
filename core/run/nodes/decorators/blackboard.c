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

static NOINLINE bool test_text(const agent_context *agent, const node_params *params)
{
    span text = blackboard_text(agent, params->key), part = params->value.cleared ? span_of("") : params->value.text;
    if (params->op == OP_EQUAL || params->op == OP_NOT_EQUAL)
        return text_equal_folded(text, part) == (params->op == OP_EQUAL);
    return text_contains_folded(text, part) == (params->op == OP_CONTAINS);
}

bool key_test_holds(agent_context *agent, const struct attachment *decorator)
{
    const key_value *given = &decorator->params->value;
    const void *field = state_at(agent->state, decorator->key_offset);
    key_op op = decorator->params->op;
    if (op == OP_IS_SET || op == OP_IS_NOT_SET)
        return blackboard_is_set_at(agent, decorator->key_type, decorator->key_offset) == (op == OP_IS_SET);
    if (key_holds_text(decorator->key_type))
        return test_text(agent, decorator->params);
    if (decorator->key_type == KEY_FLOAT) {
        float value = *(const float *)field, wanted = given->cleared ? 0 : given->real;
        return satisfies(op, (value >= wanted) + (value > wanted));
    }
    int32_t value = *(const int32_t *)field, wanted = given->cleared ? 0 : given->integer;
    return satisfies(op, (value >= wanted) + (value > wanted));
}

void key_test_describe(agent_context *agent, const struct attachment *decorator, buffer *out)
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
    const node_params *params = decorator->params;
    blackboard_describe(agent, params->key, out);
    if (blackboard_type(agent, params->key) == KEY_BOOL) {
        buffer_printf(out, ", must be %s", (params->op == OP_IS_SET) != params->invert ? "true" : "false");
        return;
    }
    buffer_printf(out, ", must %s", demands[params->op][params->invert]);
    if (params->op == OP_IS_SET || params->op == OP_IS_NOT_SET)
        return;
    buffer_put_u8(out, ' ');
    blackboard_describe_value(agent, params->key, &params->value, out);
}

static bool has_actor(agent_context *agent, const struct attachment *decorator)
{
    return blackboard_target_at(agent, decorator->key_offset) != NO_SLOT;
}

static bool lacks_actor(agent_context *agent, const struct attachment *decorator)
{
    return !has_actor(agent, decorator);
}

static bool is_in_range(agent_context *agent, const struct attachment *decorator)
{
    return *(const uint32_t *)state_at(agent->state, decorator->key_offset) - decorator->passing.first <=
           decorator->passing.span;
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

static const attachment_behaviour *variant(struct attachment *decorator)
{
    static const attachment_behaviour with_actor = {.holds = has_actor, .describe = key_test_describe},
                                      without_actor = {.holds = lacks_actor, .describe = key_test_describe},
                                      in_range = {.holds = is_in_range, .describe = key_test_describe};
    const key_value *given = &decorator->params->value;
    key_op op = decorator->params->op;
    if (decorator->key_type == KEY_ACTOR && decorator->params->key != KEY_SELF)
        return op == OP_IS_SET ? &with_actor : op == OP_IS_NOT_SET ? &without_actor : NULL;
    if (decorator->key_type != KEY_BOOL && decorator->key_type != KEY_INT && decorator->key_type != KEY_ENUM)
        return NULL;
    bool found = op == OP_IS_SET || op == OP_IS_NOT_SET
                     ? find_range(op == OP_IS_SET ? OP_NOT_EQUAL : OP_EQUAL, 0, &decorator->passing)
                     : find_range(op, given->cleared ? 0 : given->integer, &decorator->passing);
    return found ? &in_range : NULL;
}

const attachment_behaviour blackboard_behaviour = {
    .holds = key_test_holds, .describe = key_test_describe, .variant = variant};
