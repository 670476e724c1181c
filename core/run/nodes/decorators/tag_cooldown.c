/* `tag_cooldown` (B54) refuses its node while a tag's cooldown runs, and may start that cooldown. */
#include "core/run/nodes/contender.h"
#include "core/run/nodes/cooldown_observer.h"
#include "core/run/nodes/tag_timer.h"

typedef struct tag_cooldown_params {
    tag_timer timer;
    bool starts_on_exit, starts_on_enter;
} tag_cooldown_params;

/* ---- An actor's own cooldown ---- */

static int64_t time_left(const agent_context *agent, const struct attachment *decorator)
{
    const tag_cooldown_params *params = decorator->params;
    return tag_timer_own_left(agent, &params->timer);
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    return time_left(agent, decorator) <= 0;
}

static void enter(agent_context *agent, const struct attachment *decorator, bool repeat)
{
    (void)repeat;
    const tag_cooldown_params *params = decorator->params;
    tag_timer_start_own(agent, &params->timer);
}

static bool leave(agent_context *agent, const struct attachment *decorator)
{
    const tag_cooldown_params *params = decorator->params;
    if (params->starts_on_exit)
        tag_timer_start_own(agent, &params->timer);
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

/* ---- A shared one (B84) ---- */

/* Stands for the time left while another member is in a node that will set the tag. */
#define UNTIL_GIVEN_BACK INT64_MAX

static int64_t shared_time_left(const agent_context *agent, const struct attachment *decorator)
{
    const tag_cooldown_params *params = decorator->params;
    resource_id resource =
        params->starts_on_exit || params->starts_on_enter ? tag_timer_resource(agent, &params->timer) : 0;
    if (resource && agent_count_holders(agent, resource) > (agent_holding(agent, resource) != NULL))
        return UNTIL_GIVEN_BACK;
    return tag_timer_left(agent, &params->timer);
}

static bool shared_holds(agent_context *agent, const struct attachment *decorator)
{
    return shared_time_left(agent, decorator) <= 0;
}

static void shared_enter(agent_context *agent, const struct attachment *decorator, bool repeat)
{
    (void)repeat;
    const tag_cooldown_params *params = decorator->params;
    resource_id resource = tag_timer_resource(agent, &params->timer);
    if (resource && (params->starts_on_exit || params->starts_on_enter)) {
        if (shared_holds(agent, decorator))
            contender_take(agent, decorator, resource, 1);
        else /* It is an operand, and its node is entered all the same. */
            agent_add_effect(agent, (shared_effect){.kind = EFFECT_HOLDINGS});
    }
    if (params->starts_on_enter)
        tag_timer_start(agent, &params->timer);
}

static bool shared_leave(agent_context *agent, const struct attachment *decorator)
{
    const tag_cooldown_params *params = decorator->params;
    if (params->starts_on_exit) {
        tag_timer_start(agent, &params->timer);
        contender_note_held(agent, decorator);
    }
    set_mark(agent, decorator, false);
    return false;
}

static uint64_t shared_held(const agent_context *agent, const struct attachment *decorator)
{
    const tag_cooldown_params *params = decorator->params;
    return params->starts_on_exit ? tag_timer_held(agent, decorator, &params->timer) : 0;
}

static void shared_update(agent_context *agent, const struct attachment *decorator, int64_t elapsed)
{
    (void)elapsed;
    cooldown_update(agent, decorator, shared_time_left(agent, decorator));
}

static void shared_schedule(agent_context *agent, const struct attachment *decorator)
{
    const tag_cooldown_params *params = decorator->params;
    resource_id resource = tag_timer_resource(agent, &params->timer);
    int64_t left = shared_time_left(agent, decorator);
    if (resource)
        agent_await_resource(agent, resource);
    if (left != UNTIL_GIVEN_BACK || is_marked(agent, decorator))
        cooldown_schedule(agent, decorator, left);
}

static void shared_describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    const tag_cooldown_params *params = decorator->params;
    tag_timer_describe(agent, &params->timer, out);
}

/* ---- Choosing the hooks ---- */

#define OWN_HOOKS                                                                                                      \
    .holds = holds, .leave = leave, .update = update, .schedule = schedule, .describe = describe,                      \
    .is_due = cooldown_is_armed, .false_once_entered = true

/* A search that calls no `enter` hook may need no savepoint, so only those that use the hook have it. */
static void prepare(node_setup *setup)
{
    static const decorator_behaviour starting_on_enter = {OWN_HOOKS, .enter = enter};
    bool activates = node_flag(setup->def, "activates"), on_enter = node_chose(setup->def, "starts", "on_enter");
    tag_cooldown_params params = {tag_timer_of(setup), activates && !on_enter, activates && on_enter};
    SETUP_PARAMS(setup, params);
    if (params.timer.scope == SCOPE_ACTOR && params.starts_on_enter)
        setup->attachment->behaviour = &starting_on_enter;
}

static const decorator_behaviour *variant(const node_def *def)
{
    static const decorator_behaviour shared = {.prepare = prepare,
                                               .holds = shared_holds,
                                               .enter = shared_enter,
                                               .leave = shared_leave,
                                               .held = shared_held,
                                               .update = shared_update,
                                               .schedule = shared_schedule,
                                               .state_words = LAST_HELD + 1,
                                               .lifetime = STATE_SURVIVES,
                                               .describe = shared_describe,
                                               .is_due = cooldown_is_armed,
                                               .false_once_entered = true};
    return node_chose(def, "scope", "actor") ? NULL : &shared;
}

const decorator_behaviour tag_cooldown_decorator = {OWN_HOOKS, .variant = variant, .prepare = prepare,
                                                    .lifetime = STATE_SURVIVES};
