/* B51. Its two words are the bits of the axis that it fixed. */
#include "core/run/nodes/nodes.h"

/* The query holds when `observed` is outside. */
static bool make_query(const agent_context *agent, const struct attachment *decorator, cone_query *query)
{
    const node_params *params = decorator->params;
    query->cone =
        params->half_angle.key == KEY_NONE ? decorator->cone : cone_angle_beyond(angle_of(agent, params->half_angle));
    query->axis = params->axis == AXIS_FORWARD ? CONE_FORWARD : CONE_FIXED_DIRECTION;
    query->toward.slot = NO_SLOT;
    memcpy(&query->toward.point.x, &state_words(agent, decorator)[0], sizeof(float));
    memcpy(&query->toward.point.y, &state_words(agent, decorator)[1], sizeof(float));
    return cone_place_of(agent, params->observed, &query->observed) &&
           cone_place_of(agent, params->origin, &query->origin);
}

static bool is_outside(const agent_context *agent, const struct attachment *decorator)
{
    cone_query query;
    return make_query(agent, decorator, &query) && cone_holds(agent, &query);
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    return decorator->params->axis != AXIS_FORWARD || !is_outside(agent, decorator);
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
    cone_query query;
    if (decorator->params->axis == AXIS_FORWARD || bits_has(agent->active, decorator->index))
        cone_describe(agent, decorator, make_query(agent, decorator, &query) ? &query : NULL, out);
    else
        buffer_printf(out, "no axis until its node is entered");
}

const attachment_behaviour keep_in_cone_behaviour = {
    .holds = holds, .activate = activate, .update = update, .schedule = schedule, .describe = describe};
