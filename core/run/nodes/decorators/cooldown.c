/* B52. Its word is the start on the agent's clock plus 1, or 0. The mark says that the observer has reacted. */
#include "core/run/nodes/nodes.h"

void cooldown_update(agent_context *agent, const struct attachment *decorator, int64_t left)
{
    bool reacts = left <= 0 && !is_marked(agent, decorator);
    set_mark(agent, decorator, left <= 0);
    if (reacts)
        observer_react(agent, decorator);
}

void cooldown_schedule(agent_context *agent, const struct attachment *decorator, int64_t left)
{
    if (!is_marked(agent, decorator))
        wake_at(agent, agent->clock + left);
    else if (left > 0)
        wake_next_tick(agent); /* That update may arm it again. */
}

void cooldown_describe(int64_t left, buffer *out)
{
    if (left > 0)
        describe_seconds(left, out);
    buffer_printf(out, left > 0 ? " left" : "ready");
}

static int64_t time_left(const agent_context *agent, const struct attachment *decorator)
{
    int64_t start = *state_words(agent, decorator);
    return start ? start - 1 + time_of(agent, decorator->params->duration) - agent->clock : 0;
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    return time_left(agent, decorator) <= 0;
}

static void enter(agent_context *agent, const struct attachment *decorator, bool repeat)
{
    (void)repeat;
    if (decorator->params->starts == STARTS_ON_ENTER)
        *state_words(agent, decorator) = agent->clock + 1;
}

static bool leave(agent_context *agent, const struct attachment *decorator)
{
    if (decorator->params->starts == STARTS_ON_EXIT)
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

const attachment_behaviour cooldown_behaviour = {.holds = holds,
                                                 .enter = enter,
                                                 .leave = leave,
                                                 .update = update,
                                                 .schedule = schedule,
                                                 .describe = describe,
                                                 .survives = true};
