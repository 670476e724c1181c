/* `wait` (B66) succeeds after a time. */
#include "core/run/nodes/wait_hooks.h"

static void prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    SETUP_PARAMS(setup, (wait_params){.duration = node_param(def, "duration")->time,
                                      .deviation = node_param(def, "deviation")->time});
}

const task_behaviour wait_task = {.prepare = prepare, WAIT_HOOKS};
