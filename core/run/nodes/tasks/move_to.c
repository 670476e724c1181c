/* B65. The searches themselves are queued and served by paths.c. */
#include "core/run/nodes/nodes.h"

enum { GOAL_DRIFT_CM = 100 };

typedef struct goal {
    vec3 location;
    actor_ref actor;
    uint32_t slot; /* NO_SLOT for a point. */
} goal;

static bool goal_in_key(const agent *self, key_index key, goal *found)
{
    if (!board_location(self, key, &found->location, &found->slot))
        return false;
    found->actor = found->slot == NO_SLOT ? (actor_ref){0} : *(const actor_ref *)board_field(self, key);
    return true;
}

static bool has_reached(const agent *self, const node_params *params, vec3 location, uint32_t slot)
{
    return is_reached(reach_of(self, location, slot, length_of(self, params->radius), params->include_agent_radius,
                               params->include_goal_radius));
}

static double distance_between(vec3 a, vec3 b)
{
    double x = (double)a.x - b.x, y = (double)a.y - b.y, z = (double)a.z - b.z;
    return sqrt(x * x + y * y + z * z);
}

bool move_arrives(const agent *self, const node_params *params, const move *way)
{
    uint32_t slot = actor_is_live(&self->world->actors, way->goal_actor) ? way->goal_actor.slot : NO_SLOT;
    reach allowed = reach_of(self, way->goal, slot, length_of(self, params->radius), params->include_agent_radius,
                             params->include_goal_radius);
    up_axis up = self->world->def.up;
    flat_vector gap = flat_line(flatten(way->end, up), flatten(way->goal, up));
    allowed.horizontal = sqrt((double)gap.x * gap.x + (double)gap.y * gap.y);
    allowed.vertical = up == UP_Z ? fabs((double)way->end.z - way->goal.z) : fabs((double)way->end.y - way->goal.y);
    return is_reached(allowed);
}

void move_ask_again(move *way, uint64_t tick)
{
    if (!(way->flags & MOVE_WAITING))
        way->asked_tick = tick;
    way->flags = MOVE_GUIDED | MOVE_WAITING;
}

/* A look-up tells whether a search is worth its place in the queue. */
static result head_for(agent *self, const flat_node *task, move *way, const goal *target)
{
    const sim *world = self->world;
    uint32_t slot = self->state->actor.slot;
    path_request request = path_request_for(world, slot, column_get(&world->actors.positions, slot), target->location,
                                            task->params->filter);
    path_outcome outcome = world->has_navigation
                               ? world->navigation.foresee(world->navigation.context, self->worker, &request)
                               : PATH_NONE;
    if (!path_will_do(outcome, task->params))
        return RESULT_FAILURE;
    way->goal = target->location;
    way->goal_actor = target->actor;
    move_ask_again(way, world->tick);
    return RESULT_NONE;
}

static result start(agent *self, const flat_node *task, lane *running)
{
    (void)running;
    move *way = record_move(self->state, self->tree, task->lane);
    *way = (move){0};
    goal target;
    if (self->world->move_to_as_action)
        return RESULT_NONE;
    if (!self->has_controller || !goal_in_key(self, task->params->key, &target))
        return RESULT_FAILURE;
    return has_reached(self, task->params, target.location, target.slot) ? RESULT_SUCCESS
                                                                         : head_for(self, task, way, &target);
}

/* Where the agent should be going now. Sets `*replaced` if the key now names another goal. */
static bool present_goal(const agent *self, const node_params *params, const move *way, goal *target, bool *replaced)
{
    *replaced = false;
    if (params->observe_key) {
        if (!goal_in_key(self, params->key, target))
            return false;
        *replaced = actor_ref_bits(target->actor) != actor_ref_bits(way->goal_actor) ||
                    (target->slot == NO_SLOT && distance_between(target->location, way->goal) > 0);
        if (*replaced)
            return true;
    }
    *target = (goal){way->goal, way->goal_actor, way->goal_actor.generation ? way->goal_actor.slot : NO_SLOT};
    if (target->slot == NO_SLOT)
        return true;
    if (!actor_is_live(&self->world->actors, target->actor))
        return false;
    if (params->track_moving_goal)
        target->location = column_get(&self->world->actors.positions, target->slot);
    return true;
}

static result progress(agent *self, const flat_node *task, lane *running)
{
    (void)running;
    move *way = record_guided_move(self->state, self->tree, task->lane);
    goal target;
    bool replaced;
    if (!way)
        return RESULT_NONE;
    if (!present_goal(self, task->params, way, &target, &replaced))
        return RESULT_FAILURE;
    if (has_reached(self, task->params, target.location, target.slot))
        return RESULT_SUCCESS;
    if (way->flags & MOVE_FAILED)
        return RESULT_FAILURE;
    double drift = distance_between(target.location, way->goal);
    bool at_end = way->flags & MOVE_HAS_PATH && has_reached(self, task->params, way->end, NO_SLOT);
    /* At the end of its path, the agent would wait for ever for a goal that has moved only a little. */
    if (replaced || drift > (self->world->def.unit == UNIT_M ? GOAL_DRIFT_CM / 100.0 : GOAL_DRIFT_CM) ||
        (at_end && drift > 0 && !(way->flags & MOVE_PARTIAL)))
        return head_for(self, task, way, &target);
    return at_end && way->flags & MOVE_PARTIAL ? RESULT_SUCCESS : RESULT_NONE;
}

static void schedule(agent *self, const flat_node *task, const lane *running)
{
    (void)running;
    const move *way = record_guided_move(self->state, self->tree, task->lane);
    if (!way)
        return;
    wake_next_tick(self);
    if (way->flags & MOVE_WAITING && way->asked_tick == self->world->tick)
        self->home->failed |=
            !ARRAY_PUSH(self->home->tickets, path_ticket_for((seat){self->home, self->place}, way, task->lane));
}

const task_behaviour move_to_behaviour = {.start = start, .progress = progress, .schedule = schedule, .by_game = true};
