/* `random_point` (B96) writes a point that can be reached from a place. */
#include "core/run/nodes/node.h"

#include <float.h>

typedef struct random_point_params {
    key_index key, around;
    number_param radius;
    const char *filter;
} random_point_params;

static result start(agent_context *agent, const program_node *task, lane *running)
{
    (void)running;
    const random_point_params *params = task->params;
    const sim *world = agent->world;
    key_value point = {.type = KEY_VECTOR};
    vec3 around;
    if (!world->has_navigation || !blackboard_location(agent, params->around, &around, &(uint32_t){0}))
        return RESULT_FAILURE;
    path_request request = path_request_for(world, agent->state->actor.slot, around, around, params->filter);
    /* To the navigation data, a radius of 0 means anywhere. */
    float radius = fmaxf(length_of(agent, params->radius), FLT_EPSILON);
    path_outcome outcome = world->navigation.level->random_point(world->navigation.context, agent->worker, &request,
                                                                 radius, &agent->state->random, &point.vector);
    agent->chunk->failed |= outcome == PATH_NO_MEMORY;
    if (outcome != PATH_COMPLETE)
        return RESULT_FAILURE;
    agent_write_key(agent, params->key, &point, task->handle);
    return RESULT_SUCCESS;
}

static void describe_obstacle(const agent_context *agent, const program_node *task, buffer *out)
{
    const random_point_params *params = task->params;
    if (!agent->world->has_navigation)
        buffer_printf(out, "the world has no navigation data");
    else if (!blackboard_is_set(agent, params->around))
        blackboard_describe(agent, params->around, out);
}

static void prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    SETUP_PARAMS(setup, (random_point_params){node_param(def, "key")->key, node_param(def, "around")->key,
                                              node_param(def, "radius")->number, node_param(def, "filter")->name});
}

const task_behaviour random_point_task = {.prepare = prepare, .start = start, .describe_obstacle = describe_obstacle};
