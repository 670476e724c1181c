#include "core/run/nodes/tasks/move_to.h"

#include "core/motion/corridor.h"
#include "core/run/nodes/reach.h"
#include "core/run/spatial/point_tree.h"

enum { NEAR_GOAL_CM = 5000 }; /* In a straight line. */

typedef struct goal {
    vec3 location;
    actor_ref actor;
    uint32_t slot; /* NO_SLOT for a point. */
} goal;

static bool goal_in_key(const agent_context *agent, key_index key, goal *found)
{
    if (!blackboard_location(agent, key, &found->location, &found->slot))
        return false;
    found->actor = found->slot == NO_SLOT ? (actor_ref){0} : *(const actor_ref *)blackboard_field(agent, key);
    return true;
}

static bool has_reached(const agent_context *agent, const move_to_params *params, vec3 location, uint32_t slot)
{
    return is_reached(reach_of(agent, location, slot, length_of(agent, params->radius), params->include_agent_radius,
                               params->include_goal_radius));
}

static reach reach_of_move(const agent_context *agent, const move_to_params *params, const move_state *move)
{
    uint32_t slot = actor_is_live(&agent->world->actors, move->goal_actor) ? move->goal_actor.slot : NO_SLOT;
    return reach_of(agent, move->goal, slot, length_of(agent, params->radius), params->include_agent_radius,
                    params->include_goal_radius);
}

double move_reach(const agent_context *agent, const move_to_params *params, const move_state *move)
{
    return reach_of_move(agent, params, move).most_horizontal;
}

bool move_arrives(const agent_context *agent, const move_to_params *params, const move_state *move)
{
    reach allowed = reach_of_move(agent, params, move);
    up_axis up = agent->world->def.up;
    vec2 gap = vec2_between(horizontal_part(move->end, up), horizontal_part(move->goal, up));
    allowed.horizontal = sqrt((double)gap.x * gap.x + (double)gap.y * gap.y);
    allowed.vertical = up == UP_Z ? fabs((double)move->end.z - move->goal.z) : fabs((double)move->end.y - move->goal.y);
    return is_reached(allowed);
}

static double length_from_cm(const sim *world, double cm)
{
    return world->def.unit == UNIT_M ? cm / 100 : cm;
}

static bool is_far(const sim *world, uint32_t slot, vec3 place)
{
    return sqrt(distance_squared(column_get(&world->actors.positions, slot), place)) >
           length_from_cm(world, NEAR_GOAL_CM);
}

/* A goal that keeps changing must not keep sending its move to the back, or it would never get a path. So a move keeps
 * its place and the work that was paid for it, unless a near goal takes the place of a far one. */
void move_ask(const sim *world, uint32_t slot, move_state *move, vec3 place, uint64_t tick)
{
    bool far = is_far(world, slot, place);
    if (!(move->flags & MOVE_WAITING) || (move->flags & MOVE_FAR && !far && is_far(world, slot, move->goal))) {
        move->asked_tick = tick;
        move->flags = MOVE_GUIDED | MOVE_WAITING | (far ? MOVE_FAR : 0);
    }
    move->goal = place;
}

work_ticket move_ticket(agent_address at, const move_state *move, uint32_t lane_number)
{
    work_ticket ticket = {move->asked_tick, agent_order(at), state_of(at)->actor, lane_number,
                          move->flags & MOVE_FAR ? LINE_FAR_PATHS : LINE_NEAR_PATHS};
    if (!(move->flags & MOVE_WAITING)) {
        ticket.tick = 0;
        ticket.line = LINE_RESUMED_PATHS;
    }
    return ticket;
}

path_request move_request(const sim *world, agent_address at, uint32_t lane_number)
{
    const agent_state *state = state_of(at);
    const struct program *program = program_at(world, at);
    const move_to_params *params = program->nodes[state_lanes(state, program)[lane_number].task].params;
    return path_request_for(world, state->actor.slot, crowd_path_start(world, state->actor.slot),
                            state_move(state, program, lane_number)->goal, params->filter);
}

static result fail_for(move_state *move, move_failure why)
{
    move->flags |= (uint32_t)why << MOVE_FAILURE_SHIFT;
    return RESULT_FAILURE;
}

/* A search finds at least a partial path from any point of the mesh. */
static move_failure failure_of(const sim *world, path_outcome outcome)
{
    return !world->has_navigation ? MOVE_FAILURE_NO_NAVIGATION
           : outcome == PATH_NONE ? MOVE_FAILURE_OFF_MESH
                                  : MOVE_FAILURE_NO_PATH;
}

static path_outcome foresee_path(const agent_context *agent, const move_to_params *params, vec3 place)
{
    const sim *world = agent->world;
    uint32_t slot = agent->state->actor.slot;
    path_request request = path_request_for(world, slot, crowd_path_start(world, slot), place, params->filter);
    return world->has_navigation ? world->navigation.foresee(world->navigation.context, agent->worker, &request)
                                 : PATH_NONE;
}

/* A look-up tells whether a search is worth its place in the queue. */
static result head_for(agent_context *agent, const program_node *task, move_state *move, const goal *target)
{
    const move_to_params *params = task->params;
    const sim *world = agent->world;
    uint32_t slot = agent->state->actor.slot;
    path_outcome outcome = params->direct ? PATH_COMPLETE : foresee_path(agent, params, target->location);
    if (!path_will_do(outcome, params))
        return fail_for(move, failure_of(world, outcome));
    move->goal_actor = target->actor;
    move_ask(world, slot, move, target->location, world->tick);
    return RESULT_NONE;
}

static result start(agent_context *agent, const program_node *task, lane *running)
{
    const move_to_params *params = task->params;
    (void)running;
    move_state *move = state_move(agent->state, agent->program, task->lane);
    *move = (move_state){0};
    goal target;
    if (agent->world->move_to_as_action)
        return RESULT_NONE;
    if (!agent->has_controller || !goal_in_key(agent, params->key, &target))
        return fail_for(move, agent->has_controller ? MOVE_FAILURE_NO_GOAL : MOVE_FAILURE_NO_CONTROLLER);
    return has_reached(agent, params, target.location, target.slot) ? RESULT_SUCCESS
                                                                    : head_for(agent, task, move, &target);
}

/* Where the agent should be going now. Sets `*replaced` if the key now names another goal. */
static bool present_goal(const agent_context *agent, const move_to_params *params, const move_state *move, goal *target,
                         bool *replaced)
{
    *replaced = false;
    if (params->observe_key) {
        if (!goal_in_key(agent, params->key, target))
            return false;
        *replaced = !same_actor(target->actor, move->goal_actor) ||
                    (target->slot == NO_SLOT &&
                     sqrt(distance_squared(target->location, move->goal)) > length_of(agent, params->key_tolerance));
        if (*replaced)
            return true;
    }
    *target = (goal){move->goal, move->goal_actor, move->goal_actor.generation ? move->goal_actor.slot : NO_SLOT};
    if (target->slot == NO_SLOT)
        return true;
    if (!actor_is_live(&agent->world->actors, target->actor))
        return false;
    if (params->track_moving_goal)
        target->location = column_get(&agent->world->actors.positions, target->slot);
    return true;
}

/* The walker, if Copse moves or steers the actor and this is the move that it follows. */
static const walker *walker_of(const agent_context *agent, const lane *running)
{
    const walker *own = crowd_walker(agent->world, agent->state->actor.slot);
    return own && own->state.flags & WALKER_HAS_MOVE && own->state.run == running->value ? own : NULL;
}

/* It has none after a teleport, or if the game moved the actor until now. */
static bool lacks_corridor(const walker *own, const move_state *move, const move_to_params *params)
{
    return own && move->flags & MOVE_HAS_PATH &&
           (!corridor_is_open(own) || (own->state.verdict == WALK_NEEDS_PATH && !params->direct));
}

static result progress(agent_context *agent, const program_node *task, lane *running)
{
    const move_to_params *params = task->params;
    move_state *move = state_guided_move(agent->state, agent->program, task->lane);
    goal target;
    bool replaced;
    if (!move)
        return RESULT_NONE;
    if (!present_goal(agent, params, move, &target, &replaced))
        return fail_for(move, MOVE_FAILURE_NO_GOAL);
    if (has_reached(agent, params, target.location, target.slot))
        return RESULT_SUCCESS;
    if (move->flags & MOVE_FAILED)
        return fail_for(move, failure_of(agent->world, foresee_path(agent, params, move->goal)));
    const walker *own = walker_of(agent, running);
    if (own && own->state.verdict == WALK_STUCK)
        return fail_for(move, MOVE_FAILURE_STUCK);
    if (own && own->state.verdict == WALK_CROWDED_OUT)
        return RESULT_SUCCESS;
    double drift = sqrt(distance_squared(target.location, move->goal));
    bool at_end = move->flags & MOVE_HAS_PATH && has_reached(agent, params, move->end, NO_SLOT);
    /* At the end of its path, the agent would wait for ever for a goal that has moved only a little. */
    if (replaced || drift > length_of(agent, params->repath_distance) || lacks_corridor(own, move, params) ||
        (at_end && drift > 0 && !(move->flags & MOVE_PARTIAL)))
        return head_for(agent, task, move, &target);
    return at_end && move->flags & MOVE_PARTIAL ? RESULT_SUCCESS : RESULT_NONE;
}

/* A walker wakes its agent when it may have arrived or has a verdict. That is enough if the goal stays where it is. */
static bool can_sleep(const agent_context *agent, const move_to_params *params, const move_state *move,
                      const lane *running)
{
    return walker_of(agent, running) && move->flags & MOVE_HAS_PATH && !move->goal_actor.generation &&
           !params->observe_key && params->radius.key == KEY_NONE;
}

static void schedule(agent_context *agent, const program_node *task, const lane *running)
{
    const move_state *move = state_guided_move(agent->state, agent->program, task->lane);
    if (!move || can_sleep(agent, task->params, move, running))
        return;
    wake_next_tick(agent);
    if (move->flags & MOVE_WAITING && move->asked_tick == agent->world->tick)
        agent->chunk->failed |= !ARRAY_PUSH(agent->chunk->output.tickets,
                                            move_ticket((agent_address){agent->chunk, agent->row}, move, task->lane));
}

static void describe(const agent_context *agent, const program_node *task, buffer *out)
{
    const move_state *move = state_guided_move(agent->state, agent->program, task->lane);
    if (move && move->flags & MOVE_WAITING) {
        buffer_printf(out, "waits for its path");
    } else if (move) {
        buffer_printf(out, "on a %s path to ", move->flags & MOVE_PARTIAL ? "partial" : "complete");
        describe_position(move->goal, out);
        const walker *own = walker_of(agent, &agent->lanes[task->lane]);
        if (own && own->state.stalled >= 1)
            buffer_printf(out, "; no headway for %.1f s", (double)own->state.stalled);
    }
}

static void describe_obstacle(const agent_context *agent, const program_node *task, buffer *out)
{
    const move_to_params *params = task->params;
    if (agent->world->move_to_as_action)
        return;
    if (!agent->has_controller)
        buffer_printf(out, "the agent has no controller");
    else if (!blackboard_is_set(agent, params->key))
        blackboard_describe(agent, params->key, out);
    else if (!agent->world->has_navigation && !params->direct)
        buffer_printf(out, "the world has no navigation data");
}

static void prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    SETUP_PARAMS(setup, (move_to_params){.key = node_param(def, "key")->key,
                                         .radius = node_param(def, "radius")->number,
                                         .repath_distance = node_param(def, "repath_distance")->number,
                                         .key_tolerance = node_param(def, "key_tolerance")->number,
                                         .speed = node_param(def, "speed")->number,
                                         .stuck_after = node_param(def, "stuck_after")->time,
                                         .direct = node_flag(def, "direct"),
                                         .filter = node_param(def, "filter")->name,
                                         .allow_partial_path = node_flag(def, "allow_partial_path"),
                                         .track_moving_goal = node_flag(def, "track_moving_goal"),
                                         .observe_key = node_flag(def, "observe_key"),
                                         .include_agent_radius = node_flag(def, "include_agent_radius"),
                                         .include_goal_radius = node_flag(def, "include_goal_radius")});
    setup->program->reads_heights = true;
}

const task_behaviour move_to_task = {.prepare = prepare,
                                     .start = start,
                                     .progress = progress,
                                     .schedule = schedule,
                                     .describe = describe,
                                     .describe_obstacle = describe_obstacle,
                                     .by_game = true};
