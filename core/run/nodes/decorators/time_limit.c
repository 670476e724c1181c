/* B56. Its word is the countdown, and the mark says that it has run out. */
#include "core/run/nodes/nodes.h"

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    return !is_marked(agent, decorator);
}

static void activate(agent_context *agent, const struct attachment *decorator)
{
    *state_words(agent, decorator) = time_of(agent, decorator->params->duration);
}

static void deactivate(agent_context *agent, const struct attachment *decorator)
{
    set_mark(agent, decorator, false);
}

static void enter(agent_context *agent, const struct attachment *decorator, bool repeat)
{
    (void)repeat;
    deactivate(agent, decorator);
    activate(agent, decorator);
}

static void update(agent_context *agent, const struct attachment *decorator, int64_t elapsed)
{
    int64_t *countdown = state_words(agent, decorator);
    if (is_marked(agent, decorator))
        return;
    *countdown -= elapsed;
    if (*countdown > 0)
        return;
    set_mark(agent, decorator, true);
    observer_react(agent, decorator);
}

static void schedule(agent_context *agent, const struct attachment *decorator)
{
    if (!is_marked(agent, decorator))
        wake_at(agent, agent->clock + *state_words(agent, decorator));
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    bool counting = bits_has(agent->active, decorator->index) && !is_marked(agent, decorator);
    if (counting) {
        describe_seconds(agent->state->last_upkeep + *state_words(agent, decorator) - agent->clock, out);
        buffer_printf(out, " left of ");
    }
    describe_seconds(time_of(agent, decorator->params->duration), out);
    if (is_marked(agent, decorator))
        buffer_printf(out, " has run out");
}

#define COMMON_HOOKS                                                                                                   \
    .holds = holds, .activate = activate, .deactivate = deactivate, .update = update, .schedule = schedule,            \
    .describe = describe

static const attachment_behaviour *variant(struct attachment *decorator)
{
    static const attachment_behaviour restarting = {COMMON_HOOKS, .enter = enter};
    return decorator->params->restarts == RESTARTS_ON_ENTER ? &restarting : NULL;
}

const attachment_behaviour time_limit_behaviour = {COMMON_HOOKS, .variant = variant};
