/* The task `face` (B102) runs until the actor looks at a place, or the way of a rotator. */
#include "core/motion/plane.h"
#include "core/run/nodes/facing.h"

static result progress(agent_context *agent, const program_node *task, lane *running)
{
    (void)running;
    const face_params *params = task->params;
    face_target target;
    if (!agent->has_controller || !facing_target_in(agent, params->key, &target))
        return RESULT_FAILURE;
    pose_columns poses = sim_poses(agent->world);
    uint32_t slot = agent->state->actor.slot;
    vec2 way = target.is_direction ? target.vector : vec2_between(poses.positions[slot], target.vector);
    /* Rounding would keep a precision of 0 from ever being met. */
    cone_angle allowed = cone_angle_within(most_of(angle_of(agent, params->precision), 0.01F));
    return vec2_is_zero(way) || cone_angle_holds(allowed, poses.forwards[slot], way) ? RESULT_SUCCESS : RESULT_NONE;
}

static result start(agent_context *agent, const program_node *task, lane *running)
{
    running->value = 0; /* The lane may hold an action's run, which a checkpoint accepts only for an action. */
    return progress(agent, task, running);
}

static void schedule(agent_context *agent, const program_node *task, const lane *running)
{
    (void)task;
    (void)running;
    wake_next_tick(agent);
}

static void describe(const agent_context *agent, const program_node *task, buffer *out)
{
    buffer_printf(out, "turns, as ");
    blackboard_describe(agent, ((const face_params *)task->params)->key, out);
}

static void describe_obstacle(const agent_context *agent, const program_node *task, buffer *out)
{
    const face_params *params = task->params;
    if (!agent->has_controller)
        buffer_printf(out, "the agent has no controller");
    else if (!blackboard_is_set(agent, params->key))
        blackboard_describe(agent, params->key, out);
}

static void prepare(node_setup *setup)
{
    SETUP_PARAMS(setup, (face_params){node_param(setup->def, "key")->key, node_param(setup->def, "precision")->number});
    setup->program->faces = true;
}

const task_behaviour face_task = {.prepare = prepare,
                                  .start = start,
                                  .progress = progress,
                                  .schedule = schedule,
                                  .describe = describe,
                                  .describe_obstacle = describe_obstacle};
