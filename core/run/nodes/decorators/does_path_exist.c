/* B39 */
#include "core/run/nodes/nodes.h"

path_request path_request_for(const sim *world, uint32_t slot, vec3 from, vec3 to, const char *filter)
{
    const actor_body *body = &world->actors.bodies[slot];
    return (path_request){from, to, body->radius, body->half_height, filter};
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    const node_params *params = decorator->params;
    const sim *world = agent->world;
    vec3 from, to;
    uint32_t slot;
    if (!agent->has_controller || !world->has_navigation || !blackboard_location(agent, params->key_a, &from, &slot) ||
        !blackboard_location(agent, params->key_b, &to, &slot))
        return false;
    path_request request = path_request_for(world, agent->state->actor.slot, from, to, params->filter);
    return world->navigation.exists(world->navigation.context, agent->worker, &request, params->query);
}

static void describe_end(const agent_context *agent, const char *word, key_index key, buffer *out)
{
    vec3 at = {0};
    uint32_t slot;
    blackboard_location(agent, key, &at, &slot);
    buffer_printf(out, " %s %s ", word, agent->program->keys[key].name);
    describe_position(at, out);
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    const node_params *params = decorator->params;
    if (!agent->has_controller) {
        buffer_printf(out, "the agent has no controller");
    } else if (!blackboard_is_set(agent, params->key_a) || !blackboard_is_set(agent, params->key_b)) {
        blackboard_describe(agent, blackboard_is_set(agent, params->key_a) ? params->key_b : params->key_a, out);
    } else if (!agent->world->has_navigation) {
        buffer_printf(out, "the world has no navigation data");
    } else {
        buffer_printf(out, "%s %s", holds(agent, decorator) ? "a" : "no",
                      params->query == PATH_RAYCAST_2D ? "straight walk" : "path");
        describe_end(agent, "from", params->key_a, out);
        describe_end(agent, "to", params->key_b, out);
        if (params->filter)
            buffer_printf(out, " with filter %s", params->filter);
        if (decorator->inverts)
            buffer_printf(out, ", must be none");
    }
}

const attachment_behaviour does_path_exist_behaviour = {.holds = holds, .describe = describe};
