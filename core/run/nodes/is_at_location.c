/* B38 */
#include "core/run/nodes/nodes.h"

static inline reach distances_to(const agent *self, vec3 goal)
{
    vec3 own = self->world->actors.positions[self->state->actor.slot];
    double x = (double)goal.x - own.x, y = (double)goal.y - own.y, z = (double)goal.z - own.z;
    double side = self->world->def.up == UP_Z ? y : z, up = self->world->def.up == UP_Z ? z : y;
    return (reach){.horizontal = sqrt(x * x + side * side), .vertical = fabs(up)};
}

reach reach_of(const agent *self, vec3 goal, uint32_t goal_slot, double radius, bool agent_radius, bool goal_radius)
{
    const actor_body *bodies = self->world->actors.bodies, *own = &bodies[self->state->actor.slot];
    reach way = distances_to(self, goal);
    way.most_horizontal = radius + (agent_radius ? 1.1 * own->radius : 0);
    way.most_vertical = 1.05 * own->half_height;
    if (goal_slot != NO_SLOT) {
        way.most_horizontal += goal_radius ? bodies[goal_slot].radius : 0;
        way.most_vertical += bodies[goal_slot].half_height;
    }
    return way;
}

static inline double chosen_distance(const agent *self, const node_params *params, vec3 goal)
{
    reach way = distances_to(self, goal);
    if (params->distance == DISTANCE_3D)
        return sqrt(way.horizontal * way.horizontal + way.vertical * way.vertical);
    return params->distance == DISTANCE_2D ? way.horizontal : way.vertical;
}

static bool holds(agent *self, const flat_item *item)
{
    const node_params *params = item->params;
    vec3 goal;
    uint32_t slot;
    if (!self->has_controller || !board_location(self, params->key, &goal, &slot))
        return false;
    double radius = length_of(self, params->radius);
    return params->path_based ? is_reached(reach_of(self, goal, slot, radius, true, true))
                              : chosen_distance(self, params, goal) < radius;
}

static void describe(agent *self, const flat_item *item, buffer *out)
{
    const node_params *params = item->params;
    const char *name = self->tree->keys[params->key].name, *unit = length_unit_names[self->world->def.unit];
    const char *limit = item->inverts ? "must be beyond" : "limit";
    double radius = length_of(self, params->radius);
    vec3 goal;
    uint32_t slot;
    if (!self->has_controller) {
        buffer_printf(out, "the agent has no controller");
    } else if (!board_location(self, params->key, &goal, &slot)) {
        board_describe(self, params->key, out);
    } else if (!params->path_based) {
        buffer_printf(out, "%s is %.5g %s away, %s %.5g", name, chosen_distance(self, params, goal), unit, limit,
                      radius);
    } else {
        reach way = reach_of(self, goal, slot, radius, true, true);
        buffer_printf(out, "%s is %.5g %s away, %s %.5g", name, way.horizontal, unit, limit, way.most_horizontal);
        if (way.vertical > way.most_vertical)
            buffer_printf(out, ", and %.5g %s above or below, %s %.5g", way.vertical, unit, limit, way.most_vertical);
    }
}

const item_behaviour is_at_location_behaviour = {.holds = holds, .describe = describe};
