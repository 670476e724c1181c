/* `keep_in_cone` (B51) fails its node when a place leaves a cone. Its two words are the bits of the axis that it fixed.
 */
#include "core/run/nodes/cone_query.h"

typedef struct keep_in_cone_params {
    cone_params cone;
    bool follows_front; /* `axis: forward` */
} keep_in_cone_params;

/* The query holds when `observed` is outside. */
static bool make_query(const agent_context *agent, const struct attachment *decorator, cone_query *query)
{
    const keep_in_cone_params *params = decorator->params;
    query->cone = params->cone.half_angle.key == KEY_NONE ? params->cone.angle
                                                          : cone_angle_beyond(angle_of(agent, params->cone.half_angle));
    query->axis = params->follows_front ? CONE_FORWARD : CONE_FIXED_DIRECTION;
    query->toward.slot = NO_SLOT;
    memcpy(&query->toward.point.x, &state_words(agent, decorator)[0], sizeof(float));
    memcpy(&query->toward.point.y, &state_words(agent, decorator)[1], sizeof(float));
    return cone_place_of(agent, params->cone.observed, &query->observed) &&
           cone_place_of(agent, params->cone.origin, &query->origin);
}

static bool is_outside(const agent_context *agent, const struct attachment *decorator)
{
    cone_query query;
    return make_query(agent, decorator, &query) && cone_holds(agent, &query);
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    const keep_in_cone_params *params = decorator->params;
    return !params->follows_front || !is_outside(agent, decorator);
}

static void activate(agent_context *agent, const struct attachment *decorator)
{
    cone_query query;
    pose_columns poses = sim_poses(agent->world);
    vec2 old_axis, sight = {1, 0};
    if (make_query(agent, decorator, &query))
        cone_directions(&query, &poses, &old_axis, &sight);
    int64_t *words = state_words(agent, decorator);
    words[0] = words[1] = 0;
    memcpy(&words[0], &sight.x, sizeof(float));
    memcpy(&words[1], &sight.y, sizeof(float));
}

static void update(agent_context *agent, const struct attachment *decorator, int64_t elapsed)
{
    (void)elapsed;
    if (is_outside(agent, decorator))
        request_self_abort(agent, decorator);
}

static void schedule(agent_context *agent, const struct attachment *decorator)
{
    cone_query query;
    if (make_query(agent, decorator, &query))
        cone_watch(agent, &query, false);
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    const keep_in_cone_params *params = decorator->params;
    cone_query query;
    if (params->follows_front || bits_has(agent->active, decorator->index))
        cone_describe(agent, &params->cone, false, make_query(agent, decorator, &query) ? &query : NULL, out);
    else
        buffer_printf(out, "no axis until its node is entered");
}

#define COMMON_HOOKS .holds = holds, .activate = activate, .update = update, .schedule = schedule, .describe = describe

static void prepare(node_setup *setup)
{
    static const decorator_behaviour with_initial_axis = {COMMON_HOOKS, .never_blocks = true};
    keep_in_cone_params params = {cone_params_of(setup), node_chose(setup->def, "axis", "forward")};
    params.cone.angle = cone_angle_beyond(params.cone.half_angle.value);
    SETUP_PARAMS(setup, params);
    if (!params.follows_front)
        setup->attachment->behaviour = &with_initial_axis;
}

const decorator_behaviour keep_in_cone_decorator = {COMMON_HOOKS, .prepare = prepare, .state_words = 2};
