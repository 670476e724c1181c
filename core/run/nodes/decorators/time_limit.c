/* `time_limit` (B56) fails its node after a time. Its word is the countdown, and its mark says that this has run out.
 */
#include "core/run/nodes/node.h"

typedef struct time_limit_params {
    time_param limit;
} time_limit_params;

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    return !is_marked(agent, decorator);
}

static void activate(agent_context *agent, const struct attachment *decorator)
{
    const time_limit_params *params = decorator->params;
    *state_words(agent, decorator) = time_of(agent, params->limit);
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
    const time_limit_params *params = decorator->params;
    bool counting = bits_has(agent->active, decorator->index) && !is_marked(agent, decorator);
    if (counting) {
        describe_seconds(agent->state->last_upkeep + *state_words(agent, decorator) - agent->clock, out);
        buffer_printf(out, " left of ");
    }
    describe_seconds(time_of(agent, params->limit), out);
    if (is_marked(agent, decorator))
        buffer_printf(out, " has run out");
}

#define COMMON_HOOKS                                                                                                   \
    .holds = holds, .activate = activate, .deactivate = deactivate, .update = update, .schedule = schedule,            \
    .describe = describe, .never_blocks = true

static void prepare(node_setup *setup)
{
    static const decorator_behaviour restarting = {COMMON_HOOKS, .enter = enter};
    SETUP_PARAMS(setup, (time_limit_params){node_param(setup->def, "limit")->time});
    if (node_chose(setup->def, "restarts", "on_enter"))
        setup->attachment->behaviour = &restarting;
}

const decorator_behaviour time_limit_decorator = {COMMON_HOOKS, .prepare = prepare, .state_words = 1};
