/* `cooldown` (B52) refuses its node for a time. Its word is the start on the agent's clock plus 1, or 0 for never. */
#include "core/run/nodes/cooldown_observer.h"

typedef struct cooldown_params {
    time_param duration;
    bool starts_on_enter;
} cooldown_params;

static int64_t time_left(const agent_context *agent, const struct attachment *decorator)
{
    const cooldown_params *params = decorator->params;
    int64_t start = *state_words(agent, decorator);
    return start ? start - 1 + time_of(agent, params->duration) - agent->clock : 0;
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    return time_left(agent, decorator) <= 0;
}

static void enter(agent_context *agent, const struct attachment *decorator, bool repeat)
{
    const cooldown_params *params = decorator->params;
    (void)repeat;
    if (params->starts_on_enter)
        *state_words(agent, decorator) = agent->clock + 1;
}

static bool leave(agent_context *agent, const struct attachment *decorator)
{
    const cooldown_params *params = decorator->params;
    if (!params->starts_on_enter)
        *state_words(agent, decorator) = agent->clock + 1;
    set_mark(agent, decorator, false);
    return false;
}

static void update(agent_context *agent, const struct attachment *decorator, int64_t elapsed)
{
    (void)elapsed;
    cooldown_update(agent, decorator, time_left(agent, decorator));
}

static void schedule(agent_context *agent, const struct attachment *decorator)
{
    cooldown_schedule(agent, decorator, time_left(agent, decorator));
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    cooldown_describe(time_left(agent, decorator), out);
}

static void prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    SETUP_PARAMS(setup, (cooldown_params){.duration = node_param(def, "duration")->time,
                                          .starts_on_enter = node_chose(def, "starts", "on_enter")});
}

const decorator_behaviour cooldown_decorator = {.prepare = prepare,
                                                .holds = holds,
                                                .enter = enter,
                                                .leave = leave,
                                                .update = update,
                                                .schedule = schedule,
                                                .state_words = 1,
                                                .lifetime = STATE_SURVIVES,
                                                .describe = describe,
                                                .is_due = cooldown_is_armed,
                                                .false_once_entered = true};
