/* The task `set_tag_cooldown` (B67) starts a tag's cooldown and succeeds. */
#include "core/run/nodes/tag_timer.h"

static result start(agent_context *agent, const program_node *task, lane *running)
{
    (void)running;
    tag_timer_start(agent, task->params);
    return RESULT_SUCCESS;
}

static void prepare(node_setup *setup)
{
    tag_timer timer = tag_timer_of(setup);
    SETUP_PARAMS(setup, timer);
}

const task_behaviour set_tag_cooldown_task = {.prepare = prepare, .start = start};
