/* B46 */
#include "core/run/nodes/nodes.h"

#include <inttypes.h>

/* Its words. The times are on the agent's clock. */
enum { PASSES, FIRST_BEGAN, LAST_BEGAN };

static void enter(agent_context *agent, const struct attachment *decorator, bool repeat)
{
    int64_t *words = state_words(agent, decorator);
    words[PASSES] = repeat ? words[PASSES] + 1 : 1;
    words[FIRST_BEGAN] = repeat ? words[FIRST_BEGAN] : agent->clock;
    words[LAST_BEGAN] = agent->clock;
}

static int64_t count_of(const agent_context *agent, number_param count)
{
    return (int64_t)(count.key == KEY_NONE ? count.value : blackboard_clamped(agent, count.key, 1, 255));
}

static bool leave(agent_context *agent, const struct attachment *decorator)
{
    const node_params *params = decorator->params;
    const int64_t *words = state_words(agent, decorator);
    if (!params->infinite)
        return words[PASSES] < count_of(agent, params->count);
    int64_t timeout =
        params->duration.key == KEY_NONE ? params->duration.micros : blackboard_micros(agent, params->duration.key);
    return timeout < 0 || words[LAST_BEGAN] - words[FIRST_BEGAN] < timeout;
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    if (agent_is_in(agent, decorator->node))
        buffer_printf(out, "pass %" PRId64 " of ", state_words(agent, decorator)[PASSES]);
    if (decorator->params->infinite)
        buffer_printf(out, "any number");
    else
        buffer_printf(out, "%" PRId64, count_of(agent, decorator->params->count));
    if (!agent_is_in(agent, decorator->node))
        buffer_printf(out, decorator->params->infinite ? " of passes" : " passes");
}

const attachment_behaviour loop_behaviour = {.enter = enter, .leave = leave, .describe = describe};
