/* `does_path_exist` (B39) tests whether one can walk from one place to another. */
#include "core/run/nodes/node.h"

typedef struct does_path_exist_params {
    key_index key_a, key_b;
    path_query query;
    const char *filter;
} does_path_exist_params;

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    const does_path_exist_params *params = decorator->params;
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
    const does_path_exist_params *params = decorator->params;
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

static void prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    SETUP_PARAMS(setup, (does_path_exist_params){.key_a = node_param(def, "key_a")->key,
                                                 .key_b = node_param(def, "key_b")->key,
                                                 .query = node_param(def, "query")->choice,
                                                 .filter = node_param(def, "filter")->name});
    setup->program->reads_heights = true;
}

const decorator_behaviour does_path_exist_decorator = {.prepare = prepare, .holds = holds, .describe = describe};
