/* `wait_blackboard_time` (B66) succeeds after the time that a key holds. */
#include "core/run/nodes/wait_hooks.h"

static void prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    SETUP_PARAMS(setup, (wait_params){.duration = {.key = node_param(def, "key")->key},
                                      .deviation = node_param(def, "deviation")->time});
}

const task_behaviour wait_blackboard_time_task = {.prepare = prepare, WAIT_HOOKS};
