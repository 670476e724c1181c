/* How far an agent is from a place, and how far it may be to count as there (B38). */
#ifndef CORE_RUN_NODES_REACH_H
#define CORE_RUN_NODES_REACH_H

#include "core/run/nodes/node.h"

typedef struct reach {
    double horizontal, vertical, most_horizontal, most_vertical;
} reach;

static inline double horizontal_distance(const agent_context *agent, vec2 goal)
{
    vec2 own = agent->world->actors.positions.horizontal[agent->state->actor.slot];
    double x = (double)goal.x - own.x, y = (double)goal.y - own.y;
    return sqrt(x * x + y * y);
}

/* Without the limits. */
static inline reach distances_to(const agent_context *agent, vec3 goal)
{
    const vector_column *positions = &agent->world->actors.positions;
    double rise = (double)(positions->up == UP_Z ? goal.z : goal.y) - positions->heights[agent->state->actor.slot];
    return (reach){.horizontal = horizontal_distance(agent, horizontal_part(goal, positions->up)),
                   .vertical = fabs(rise)};
}

/* `goal_slot` is NO_SLOT for a goal without a size. */
static inline reach reach_of(const agent_context *agent, vec3 goal, uint32_t goal_slot, double radius,
                             bool agent_radius, bool goal_radius)
{
    const actor_body *bodies = agent->world->actors.bodies, *own = &bodies[agent->state->actor.slot];
    reach gap = distances_to(agent, goal);
    gap.most_horizontal = radius + (agent_radius ? 1.1 * own->radius : 0);
    gap.most_vertical = 1.05 * own->half_height;
    if (goal_slot != NO_SLOT) {
        gap.most_horizontal += goal_radius ? bodies[goal_slot].radius : 0;
        gap.most_vertical += bodies[goal_slot].half_height;
    }
    return gap;
}

static inline bool is_reached(reach gap)
{
    return gap.horizontal <= gap.most_horizontal && gap.vertical <= gap.most_vertical;
}

#endif
