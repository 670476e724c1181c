/* `next_patrol_point` (B97) writes the next of the points that the game gave the actor. */
#include "core/run/nodes/node.h"

typedef struct patrol_params {
    key_index key;
    bool turns_back, is_random;
} patrol_params;

/* Its word is 1 plus the step that it took last, or 0. A round of `back_and_forth` has steps for both ways. */
static uint64_t next_step(agent_context *agent, const patrol_params *params, uint64_t word, uint64_t count)
{
    if (!params->is_random)
        return word % (params->turns_back && count > 1 ? 2 * count - 2 : count);
    bool avoids_last = word && word <= count && count > 1;
    uint64_t drawn = (uint64_t)(agent_draw_fraction(agent) * (double)(count - avoids_last));
    return drawn + (avoids_last && drawn >= word - 1);
}

static uint32_t count_points(const agent_context *agent)
{
    const actor_extra *extra = actors_extra(&agent->world->actors, agent->state->actor.slot);
    return extra ? extra->patrol.count : 0;
}

static result start(agent_context *agent, const program_node *task, lane *running)
{
    (void)running;
    const patrol_params *params = task->params;
    uint64_t count = count_points(agent);
    if (!count)
        return RESULT_FAILURE;
    int64_t *word = composite_words(agent, task);
    uint64_t step = next_step(agent, params, (uint64_t)*word, count);
    *word = (int64_t)step + 1;
    const vec3 *points = actors_extra(&agent->world->actors, agent->state->actor.slot)->patrol.items;
    agent_write_key(agent, params->key,
                    &(key_value){.type = KEY_VECTOR, .vector = points[step < count ? step : 2 * count - 2 - step]},
                    task->handle);
    return RESULT_SUCCESS;
}

static void describe_obstacle(const agent_context *agent, const program_node *task, buffer *out)
{
    (void)task;
    if (!count_points(agent))
        buffer_printf(out, "the game has given the actor no patrol points");
}

static void prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    SETUP_PARAMS(setup, (patrol_params){node_param(def, "key")->key, node_chose(def, "order", "back_and_forth"),
                                        node_chose(def, "order", "random")});
}

const task_behaviour next_patrol_point_task = {
    .prepare = prepare, .start = start, .describe_obstacle = describe_obstacle, .state_words = 1};
