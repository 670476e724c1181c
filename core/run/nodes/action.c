/* B19: it runs until the game sends its result. */
#include "core/run/nodes/nodes.h"

static result start(agent *self, const flat_node *task, lane *running)
{
    (void)self, (void)task, (void)running;
    return RESULT_NONE;
}

const task_behaviour action_behaviour = {.start = start, .by_game = true};
