/* `chance` (B90) draws whenever a search tries its node. */
#include "core/run/nodes/node.h"

static float probability_of(const agent_context *agent, const struct attachment *decorator)
{
    return number_within(agent, *(const number_param *)decorator->params, 0, 1);
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    return agent->trial == TRIAL_NONE || agent_draw_fraction(agent) < probability_of(agent, decorator);
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    buffer_printf(out, "passes %.4g%% of its tries", 100.0 * probability_of(agent, decorator));
}

static void prepare(node_setup *setup)
{
    SETUP_PARAMS(setup, node_param(setup->def, "probability")->number);
}

const decorator_behaviour chance_decorator = {
    .prepare = prepare, .holds = holds, .notices_trial = true, .describe = describe};
