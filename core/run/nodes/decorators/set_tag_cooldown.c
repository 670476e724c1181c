/* The decorator `set_tag_cooldown` (B55) starts a tag's cooldown, and has no condition. */
#include "core/run/nodes/cooldown_observer.h"
#include "core/run/nodes/tag_timer.h"

typedef struct set_tag_cooldown_params {
    tag_timer timer;
    bool starts_on_enter;
} set_tag_cooldown_params;

static void enter(agent_context *agent, const struct attachment *decorator, bool repeat)
{
    (void)repeat;
    const set_tag_cooldown_params *params = decorator->params;
    if (params->starts_on_enter)
        tag_timer_start(agent, &params->timer);
    else if (params->timer.scope != SCOPE_ACTOR)
        agent_add_effect(agent, (shared_effect){.kind = EFFECT_HOLDINGS});
}

static bool leave(agent_context *agent, const struct attachment *decorator)
{
    const set_tag_cooldown_params *params = decorator->params;
    if (!params->starts_on_enter)
        tag_timer_start(agent, &params->timer);
    return false;
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    const set_tag_cooldown_params *params = decorator->params;
    tag_timer_describe(agent, &params->timer, out);
}

static uint64_t held(const agent_context *agent, const struct attachment *decorator)
{
    const set_tag_cooldown_params *params = decorator->params;
    return tag_timer_held(agent, decorator, &params->timer);
}

static void prepare(node_setup *setup)
{
    static const decorator_behaviour holding_shared = {
        .enter = enter, .leave = leave, .held = held, .describe = describe};
    set_tag_cooldown_params params = {tag_timer_of(setup), node_chose(setup->def, "starts", "on_enter")};
    SETUP_PARAMS(setup, params);
    if (params.timer.scope != SCOPE_ACTOR && !params.starts_on_enter)
        setup->attachment->behaviour = &holding_shared;
}

const decorator_behaviour set_tag_cooldown_decorator = {
    .prepare = prepare, .enter = enter, .leave = leave, .describe = describe};
