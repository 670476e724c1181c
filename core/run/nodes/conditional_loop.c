/* B48 */
#include "core/run/nodes/nodes.h"

static bool leave(agent *self, const flat_item *item)
{
    return blackboard_test(self, item) != item->params->invert;
}

const item_behaviour conditional_loop_behaviour = {.leave = leave, .describe = blackboard_describe};
