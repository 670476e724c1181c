/* `tag_cooldown` (B54) refuses its node while a tag's cooldown runs, and may start that cooldown. */
#include "core/run/nodes/cooldown_observer.h"
#include "core/run/nodes/tag_timer.h"

typedef struct tag_cooldown_params {
    tag_timer timer;
    bool starts_on_exit;
} tag_cooldown_params;

static int64_t time_left(const agent_context *agent, const struct attachment *decorator)
{
    const tag_cooldown_params *params = decorator->params;
    return tag_timer_left(agent, &params->timer);
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    return time_left(agent, decorator) <= 0;
}

static void enter(agent_context *agent, const struct attachment *decorator, bool repeat)
{
    (void)repeat;
    const tag_cooldown_params *params = decorator->params;
    tag_timer_start(agent, &params->timer);
}

static bool leave(agent_context *agent, const struct attachment *decorator)
{
    const tag_cooldown_params *params = decorator->params;
    if (params->starts_on_exit)
        tag_timer_start(agent, &params->timer);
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

#define COMMON_HOOKS                                                                                                   \
    .holds = holds, .leave = leave, .update = update, .schedule = schedule, .describe = describe,                      \
    .is_due = cooldown_is_armed, .false_once_entered = true

/* A search that calls no `enter` hook may need no savepoint, so only those that use the hook have it. */
static void prepare(node_setup *setup)
{
    static const decorator_behaviour starting_on_enter = {COMMON_HOOKS, .enter = enter};
    bool activates = node_flag(setup->def, "activates"), on_enter = node_chose(setup->def, "starts", "on_enter");
    SETUP_PARAMS(setup, (tag_cooldown_params){tag_timer_of(setup), activates && !on_enter});
    if (activates && on_enter)
        setup->attachment->behaviour = &starting_on_enter;
}

const decorator_behaviour tag_cooldown_decorator = {COMMON_HOOKS, .prepare = prepare, .lifetime = STATE_SURVIVES};
