/* `cone_check` (B50) tests whether a place lies in a cone. Its mark is the value that the observer saw last. */
#include "core/run/nodes/cone_query.h"

static inline bool make_query(const agent_context *agent, const struct attachment *decorator, cone_query *query)
{
    const cone_params *params = decorator->params;
    query->cone =
        params->half_angle.key == KEY_NONE ? params->angle : cone_angle_within(angle_of(agent, params->half_angle));
    query->axis = params->direction == KEY_NONE ? CONE_FORWARD : CONE_TOWARD_PLACE;
    query->toward = (cone_place){0};
    return cone_place_of(agent, params->observed, &query->observed) &&
           cone_place_of(agent, params->origin, &query->origin) &&
           (query->axis == CONE_FORWARD || cone_place_of(agent, params->direction, &query->toward));
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    cone_query query;
    return make_query(agent, decorator, &query) && cone_holds(agent, &query);
}

static void activate(agent_context *agent, const struct attachment *decorator)
{
    set_mark(agent, decorator, holds(agent, decorator));
}

static void update(agent_context *agent, const struct attachment *decorator, int64_t elapsed)
{
    (void)elapsed;
    observer_note_value(agent, decorator, holds(agent, decorator));
}

static void schedule(agent_context *agent, const struct attachment *decorator)
{
    cone_query query;
    if (make_query(agent, decorator, &query))
        cone_watch(agent, &query, is_marked(agent, decorator));
    else if (is_marked(agent, decorator))
        wake_next_tick(agent);
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    cone_query query;
    cone_describe(agent, decorator->params, decorator->inverts, make_query(agent, decorator, &query) ? &query : NULL,
                  out);
}

/* ---- Quicker hooks for the usual cone: from the agent, along its front, to another actor ---- */

/* Its `observed` is NO_SLOT if the key is unset. */
static inline facing_cone facing_of(const agent_context *agent, const struct attachment *decorator)
{
    const cone_params *params = decorator->params;
    return (facing_cone){agent->state->actor.slot, blackboard_target_at(agent, params->observed_offset), params->angle};
}

static ALWAYS_INLINE bool facing_test(agent_context *agent, const struct attachment *decorator)
{
    pose_columns poses = sim_poses(agent->world);
    facing_cone entry = facing_of(agent, decorator);
    return entry.observed != NO_SLOT && facing_holds(&entry, &poses);
}

static void facing_activate(agent_context *agent, const struct attachment *decorator)
{
    set_mark(agent, decorator, facing_test(agent, decorator));
}

static void facing_update(agent_context *agent, const struct attachment *decorator, int64_t elapsed)
{
    (void)elapsed;
    observer_note_value(agent, decorator, facing_test(agent, decorator));
}

static void facing_schedule(agent_context *agent, const struct attachment *decorator)
{
    facing_cone entry = facing_of(agent, decorator);
    if (entry.observed != NO_SLOT)
        cone_watch_facing(agent, entry, is_marked(agent, decorator));
    else if (is_marked(agent, decorator))
        wake_next_tick(agent);
}

static void prepare(node_setup *setup)
{
    static const decorator_behaviour facing = {.holds = facing_test,
                                               .activate = facing_activate,
                                               .update = facing_update,
                                               .schedule = facing_schedule,
                                               .activation_updates = true,
                                               .describe = describe};
    cone_params params = cone_params_of(setup);
    params.angle = cone_angle_within(params.half_angle.value);
    params.direction = node_param(setup->def, "direction")->key;
    SETUP_PARAMS(setup, params);
    if (params.origin == KEY_SELF && params.direction == KEY_NONE && params.half_angle.key == KEY_NONE &&
        params.observed != KEY_SELF && setup->program->keys[params.observed].type == KEY_ACTOR)
        setup->attachment->behaviour = &facing;
}

const decorator_behaviour cone_check_decorator = {.prepare = prepare,
                                                  .holds = holds,
                                                  .activate = activate,
                                                  .update = update,
                                                  .schedule = schedule,
                                                  .activation_updates = true,
                                                  .describe = describe};
