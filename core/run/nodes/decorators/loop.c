/* `loop` (B46) repeats its node a number of times, or for a time. */
#include "core/run/nodes/node.h"

#include <inttypes.h>

typedef struct loop_params {
    number_param count;
    bool infinite;
    time_param timeout; /* Negative for none. */
} loop_params;

/* Its words. The times are on the agent's clock. */
enum { PASSES, FIRST_BEGAN, LAST_BEGAN, WORD_COUNT };

static void enter(agent_context *agent, const struct attachment *decorator, bool repeat)
{
    int64_t *words = state_words(agent, decorator);
    words[PASSES] = repeat ? words[PASSES] + 1 : 1;
    words[FIRST_BEGAN] = repeat ? words[FIRST_BEGAN] : agent->clock;
    words[LAST_BEGAN] = agent->clock;
}

static bool leave(agent_context *agent, const struct attachment *decorator)
{
    const loop_params *params = decorator->params;
    const int64_t *words = state_words(agent, decorator);
    if (!params->infinite)
        return words[PASSES] < count_of(agent, params->count);
    int64_t timeout =
        params->timeout.key == KEY_NONE ? params->timeout.micros : blackboard_micros(agent, params->timeout.key);
    return timeout < 0 || words[LAST_BEGAN] - words[FIRST_BEGAN] < timeout;
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    const loop_params *params = decorator->params;
    if (agent_is_in(agent, decorator->node))
        buffer_printf(out, "pass %" PRId64 " of ", state_words(agent, decorator)[PASSES]);
    if (params->infinite)
        buffer_printf(out, "any number");
    else
        buffer_printf(out, "%" PRId64, count_of(agent, params->count));
    if (!agent_is_in(agent, decorator->node))
        buffer_printf(out, params->infinite ? " of passes" : " passes");
}

static void prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    SETUP_PARAMS(setup, (loop_params){.count = node_param(def, "count")->number,
                                      .infinite = node_flag(def, "infinite"),
                                      .timeout = node_param(def, "timeout")->time});
}

const decorator_behaviour loop_decorator = {.prepare = prepare,
                                            .enter = enter,
                                            .leave = leave,
                                            .state_words = WORD_COUNT,
                                            .lifetime = STATE_WHILE_ENTERED,
                                            .describe = describe};
