/* B38 */
#include "core/run/nodes/nodes.h"

static inline double horizontal_distance(const agent_context *agent, vec2 goal)
{
    vec2 own = agent->world->actors.positions.horizontal[agent->state->actor.slot];
    double x = (double)goal.x - own.x, y = (double)goal.y - own.y;
    return sqrt(x * x + y * y);
}

static inline reach distances_to(const agent_context *agent, vec3 goal)
{
    const vector_column *positions = &agent->world->actors.positions;
    double rise = (double)(positions->up == UP_Z ? goal.z : goal.y) - positions->heights[agent->state->actor.slot];
    return (reach){.horizontal = horizontal_distance(agent, horizontal_part(goal, positions->up)),
                   .vertical = fabs(rise)};
}

reach reach_of(const agent_context *agent, vec3 goal, uint32_t goal_slot, double radius, bool agent_radius,
               bool goal_radius)
{
    const actor_body *bodies = agent->world->actors.bodies, *own = &bodies[agent->state->actor.slot];
    reach move = distances_to(agent, goal);
    move.most_horizontal = radius + (agent_radius ? 1.1 * own->radius : 0);
    move.most_vertical = 1.05 * own->half_height;
    if (goal_slot != NO_SLOT) {
        move.most_horizontal += goal_radius ? bodies[goal_slot].radius : 0;
        move.most_vertical += bodies[goal_slot].half_height;
    }
    return move;
}

static inline double chosen_distance(const agent_context *agent, const node_params *params, vec3 goal)
{
    reach move = distances_to(agent, goal);
    if (params->distance == DISTANCE_3D)
        return sqrt(move.horizontal * move.horizontal + move.vertical * move.vertical);
    return params->distance == DISTANCE_2D ? move.horizontal : move.vertical;
}

static NOINLINE bool holds_in_space(const agent_context *agent, const node_params *params)
{
    vec3 goal;
    uint32_t slot;
    if (!blackboard_location(agent, params->key, &goal, &slot))
        return false;
    double radius = length_of(agent, params->radius);
    return params->path_based ? is_reached(reach_of(agent, goal, slot, radius, true, true))
                              : chosen_distance(agent, params, goal) < radius;
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    const node_params *params = decorator->params;
    if (!agent->has_controller)
        return false;
    if (decorator->key_type != KEY_ACTOR || params->path_based || params->distance == DISTANCE_VERTICAL)
        return holds_in_space(agent, params);
    /* Heights may be far from the cache, and matter only for an actor that is near enough without them. */
    uint32_t slot = blackboard_slot_at(agent, decorator->key_offset);
    return slot != NO_SLOT &&
           horizontal_distance(agent, agent->world->actors.positions.horizontal[slot]) <
               length_of(agent, params->radius) &&
           (params->distance == DISTANCE_2D || holds_in_space(agent, params));
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    const node_params *params = decorator->params;
    const char *name = agent->program->keys[params->key].name, *unit = length_unit_names[agent->world->def.unit];
    const char *limit = decorator->inverts ? "must be beyond" : "limit";
    double radius = length_of(agent, params->radius);
    vec3 goal;
    uint32_t slot;
    if (!agent->has_controller) {
        buffer_printf(out, "the agent has no controller");
    } else if (!blackboard_location(agent, params->key, &goal, &slot)) {
        blackboard_describe(agent, params->key, out);
    } else if (!params->path_based) {
        buffer_printf(out, "%s is %.5g %s away, %s %.5g", name, chosen_distance(agent, params, goal), unit, limit,
                      radius);
    } else {
        reach move = reach_of(agent, goal, slot, radius, true, true);
        buffer_printf(out, "%s is %.5g %s away, %s %.5g", name, move.horizontal, unit, limit, move.most_horizontal);
        if (move.vertical > move.most_vertical)
            buffer_printf(out, ", and %.5g %s above or below, %s %.5g", move.vertical, unit, limit, move.most_vertical);
    }
}

const attachment_behaviour is_at_location_behaviour = {.holds = holds, .describe = describe};
