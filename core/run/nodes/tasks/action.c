/* `action` (B19) runs until the game sends its result. */
#include "core/run/nodes/node.h"

static void prepare(node_setup *setup)
{
    setup->node->latent_abort = node_flag(setup->def, "latent_abort");
    setup->node->is_durable = node_flag(setup->def, "durable");
}

const task_behaviour action_task = {.prepare = prepare, .by_game = true};
