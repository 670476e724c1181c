/* B38 */
#include "core/run/nodes/nodes.h"

static inline double horizontal_distance(const agent *self, flat_vector goal)
{
    flat_vector own = self->world->actors.positions.flat[self->state->actor.slot];
    double x = (double)goal.x - own.x, y = (double)goal.y - own.y;
    return sqrt(x * x + y * y);
}

static inline reach distances_to(const agent *self, vec3 goal)
{
    const vector_column *positions = &self->world->actors.positions;
    double rise = (double)(positions->up == UP_Z ? goal.z : goal.y) - positions->heights[self->state->actor.slot];
    return (reach){.horizontal = horizontal_distance(self, flatten(goal, positions->up)), .vertical = fabs(rise)};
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

static NOINLINE bool holds_in_space(const agent *self, const node_params *params)
{
    vec3 goal;
    uint32_t slot;
    if (!board_location(self, params->key, &goal, &slot))
        return false;
    double radius = length_of(self, params->radius);
    return params->path_based ? is_reached(reach_of(self, goal, slot, radius, true, true))
                              : chosen_distance(self, params, goal) < radius;
}

static bool holds(agent *self, const flat_item *item)
{
    const node_params *params = item->params;
    if (!self->has_controller)
        return false;
    if (item->key_type != KEY_ACTOR || params->path_based || params->distance == DISTANCE_VERTICAL)
        return holds_in_space(self, params);
    /* Heights may be far from the cache, and matter only for an actor that is near enough without them. */
    uint32_t slot = board_slot_at(self, item->key_offset);
    return slot != NO_SLOT &&
           horizontal_distance(self, self->world->actors.positions.flat[slot]) < length_of(self, params->radius) &&
           (params->distance == DISTANCE_2D || holds_in_space(self, params));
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
