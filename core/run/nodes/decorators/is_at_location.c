/* `is_at_location` (B38) tests whether the agent is at a place. */
#include "core/run/nodes/reach.h"

typedef enum distance_kind { DISTANCE_3D, DISTANCE_2D, DISTANCE_VERTICAL } distance_kind;

typedef struct is_at_location_params {
    program_key goal; /* A copy of that of `key`. */
    key_index key;
    bool path_based;
    distance_kind distance;
    number_param radius;
} is_at_location_params;

static inline double chosen_distance(const agent_context *agent, const is_at_location_params *params, vec3 goal)
{
    reach gap = distances_to(agent, goal);
    if (params->distance == DISTANCE_3D)
        return sqrt(gap.horizontal * gap.horizontal + gap.vertical * gap.vertical);
    return params->distance == DISTANCE_2D ? gap.horizontal : gap.vertical;
}

static NOINLINE bool holds_in_space(const agent_context *agent, const is_at_location_params *params)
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
    const is_at_location_params *params = decorator->params;
    if (!agent->has_controller)
        return false;
    if (params->goal.type != KEY_ACTOR || params->path_based || params->distance == DISTANCE_VERTICAL)
        return holds_in_space(agent, params);
    /* Heights may be far from the cache, and matter only for an actor that is near enough without them. */
    uint32_t slot = blackboard_slot_at(agent, params->goal.offset);
    return slot != NO_SLOT &&
           horizontal_distance(agent, agent->world->actors.positions.horizontal[slot]) <
               length_of(agent, params->radius) &&
           (params->distance == DISTANCE_2D || holds_in_space(agent, params));
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    const is_at_location_params *params = decorator->params;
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
        reach gap = reach_of(agent, goal, slot, radius, true, true);
        buffer_printf(out, "%s is %.5g %s away, %s %.5g", name, gap.horizontal, unit, limit, gap.most_horizontal);
        if (gap.vertical > gap.most_vertical)
            buffer_printf(out, ", and %.5g %s above or below, %s %.5g", gap.vertical, unit, limit, gap.most_vertical);
    }
}

static void prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    key_index key = node_param(def, "key")->key;
    is_at_location_params params = {
        .goal = setup->program->keys[key],
        .key = key,
        .path_based = node_flag(def, "path_based"),
        .distance = node_chose(def, "distance", "3d")   ? DISTANCE_3D
                    : node_chose(def, "distance", "2d") ? DISTANCE_2D
                                                        : DISTANCE_VERTICAL,
        .radius = node_param(def, "radius")->number,
    };
    SETUP_PARAMS(setup, params);
    setup->program->reads_heights |= params.path_based || params.distance != DISTANCE_2D;
}

const decorator_behaviour is_at_location_decorator = {.prepare = prepare, .holds = holds, .describe = describe};
