/* B48 */
#include "core/run/nodes/nodes.h"

static bool leave(agent_context *agent, const struct attachment *decorator)
{
    return key_test_holds(agent, decorator) != decorator->params->invert;
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    key_test_describe(agent, decorator, out);
    buffer_printf(out, " for another pass");
}

const attachment_behaviour conditional_loop_behaviour = {.leave = leave, .describe = describe};
