#include "core/run/nodes/key_test.h"

#include "core/base/text.h"

/* `order` is 0 for less, 1 for equal and 2 for greater. */
static inline bool satisfies(key_op op, int order)
{
    /* A table, since a switch would be mispredicted. */
    static const uint8_t satisfying[] = {[OP_EQUAL] = 2,         [OP_NOT_EQUAL] = 5, [OP_LESS] = 1,
                                         [OP_LESS_OR_EQUAL] = 3, [OP_GREATER] = 4,   [OP_GREATER_OR_EQUAL] = 6};
    return satisfying[op] >> order & 1;
}

static NOINLINE bool test_text(const agent_context *agent, const key_test *test)
{
    span text = blackboard_text(agent, test->key), part = test->value.cleared ? span_of("") : test->value.text;
    if (test->op == OP_EQUAL || test->op == OP_NOT_EQUAL)
        return text_equal_folded(text, part) == (test->op == OP_EQUAL);
    return text_contains_folded(text, part) == (test->op == OP_CONTAINS);
}

bool key_test_holds(const agent_context *agent, const key_test *test)
{
    const key_value *given = &test->value;
    const void *field = state_at(agent->state, test->offset);
    key_op op = test->op;
    if (op == OP_IS_SET || op == OP_IS_NOT_SET)
        return blackboard_is_set_at(agent, test->type, test->offset) == (op == OP_IS_SET);
    if (key_type_is_text(test->type))
        return test_text(agent, test);
    if (test->type == KEY_FLOAT) {
        float value = *(const float *)field, wanted = given->cleared ? 0 : given->real;
        return satisfies(op, (value >= wanted) + (value > wanted));
    }
    int32_t value = *(const int32_t *)field, wanted = given->cleared ? 0 : given->integer;
    return satisfies(op, (value >= wanted) + (value > wanted));
}

void key_test_describe(const agent_context *agent, const key_test *test, buffer *out)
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
    blackboard_describe(agent, test->key, out);
    if (blackboard_type(agent, test->key) == KEY_BOOL) {
        buffer_printf(out, ", must be %s", (test->op == OP_IS_SET) != test->invert ? "true" : "false");
        return;
    }
    buffer_printf(out, ", must %s", demands[test->op][test->invert]);
    if (test->op == OP_IS_SET || test->op == OP_IS_NOT_SET)
        return;
    buffer_put_u8(out, ' ');
    blackboard_describe_value(agent, test->key, &test->value, out);
}

key_test key_test_of(const node_setup *setup)
{
    key_index key = node_param(setup->def, "key")->key;
    return (key_test){.key = key,
                      .offset = setup->program->keys[key].offset,
                      .type = setup->program->keys[key].type,
                      .op = node_param(setup->def, "op")->choice,
                      .invert = node_flag(setup->def, "invert"),
                      .value = node_param(setup->def, "value")->value};
}
