/* B45 changes results, which is the search's business: see search.c. */
#include "core/run/nodes/nodes.h"

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    (void)agent, (void)decorator;
    buffer_printf(out, "turns failure into success");
}

const attachment_behaviour force_success_behaviour = {.describe = describe};
