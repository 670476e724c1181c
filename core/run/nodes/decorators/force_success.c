/* `force_success` (B45) turns its node's failure into success. The search does that, since it alone handles results. */
#include "core/run/nodes/node.h"

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    (void)agent, (void)decorator;
    buffer_printf(out, "turns failure into success");
}

const decorator_behaviour force_success_decorator = {.forces_success = true, .describe = describe};
