#include "core/run/nodes/cone_query.h"

cone_params cone_params_of(const node_setup *setup)
{
    key_index observed = node_param(setup->def, "observed")->key;
    return (cone_params){.observed_offset = setup->program->keys[observed].offset,
                         .origin = node_param(setup->def, "origin")->key,
                         .observed = observed,
                         .direction = KEY_NONE,
                         .half_angle = node_param(setup->def, "half_angle")->number};
}

void cone_watch(agent_context *agent, const cone_query *query, bool expected)
{
    if (query->axis == CONE_FORWARD && query->observed.slot != NO_SLOT)
        cone_watch_facing(agent, (facing_cone){query->origin.slot, query->observed.slot, query->cone}, expected);
    else
        cone_watch_added(agent->chunk, cones_add_general(&agent->chunk->cones, agent->row, query, expected));
}

void cone_describe(const agent_context *agent, const cone_params *params, bool inverts, const cone_query *query,
                   buffer *out)
{
    if (!query) {
        bool both_set = blackboard_is_set(agent, params->origin) && blackboard_is_set(agent, params->observed);
        blackboard_describe(agent,
                            both_set                                   ? params->direction
                            : blackboard_is_set(agent, params->origin) ? params->observed
                                                                       : params->origin,
                            out);
        return;
    }
    pose_columns poses = sim_poses(agent->world);
    vec2 a, b;
    cone_directions(query, &poses, &a, &b);
    double dot = (double)a.x * b.x + (double)a.y * b.y, cross = fabs((double)a.x * b.y - (double)a.y * b.x);
    double degrees = dot == 0 && cross == 0 ? 90 : atan2(cross, dot) * (180 / M_PI);
    buffer_printf(out, "%.4g degrees off, %s %g", round(degrees * 10) / 10, inverts ? "must be at least" : "limit",
                  angle_of(agent, params->half_angle));
}
