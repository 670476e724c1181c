/* `conditional_loop` (B48) repeats its node while a key passes a test. */
#include "core/run/nodes/key_test.h"

static bool leave(agent_context *agent, const struct attachment *decorator)
{
    const key_test *test = decorator->params;
    return key_test_holds(agent, test) != test->invert;
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    key_test_describe(agent, decorator->params, out);
    buffer_printf(out, " for another pass");
}

static void prepare(node_setup *setup)
{
    key_test test = key_test_of(setup);
    SETUP_PARAMS(setup, test);
    setup->attachment->inverts = false; /* `invert` is of the test: the decorator has no condition. */
}

const decorator_behaviour conditional_loop_decorator = {.prepare = prepare, .leave = leave, .describe = describe};
