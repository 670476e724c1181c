/* `make_noise` makes a noise (B93) where the agent is, and succeeds. */
#include "core/run/nodes/node.h"
#include "core/run/senses/agent_noises.h"

#include <float.h>

static result start(agent_context *agent, const program_node *task, lane *running)
{
    (void)running;
    agent_make_noise(agent, number_within(agent, *(const number_param *)task->params, 0, FLT_MAX));
    return RESULT_SUCCESS;
}

static void prepare(node_setup *setup)
{
    number_param loudness = node_param(setup->def, "loudness")->number;
    SETUP_PARAMS(setup, loudness);
}

const task_behaviour make_noise_task = {.prepare = prepare, .start = start};
