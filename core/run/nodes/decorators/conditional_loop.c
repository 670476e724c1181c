/* B48 */
#include "core/run/nodes/nodes.h"

static bool leave(agent *self, const flat_item *item)
{
    return blackboard_test(self, item) != item->params->invert;
}

static void describe(agent *self, const flat_item *item, buffer *out)
{
    blackboard_describe(self, item, out);
    buffer_printf(out, " for another pass");
}

const item_behaviour conditional_loop_behaviour = {.leave = leave, .describe = describe};
