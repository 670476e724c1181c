/* B50. The mark is the value that the observer saw last. */
#include "core/run/nodes/nodes.h"

inline bool cone_place_of(const agent_context *agent, key_index key, cone_place *place)
{
    if (blackboard_type(agent, key) == KEY_ACTOR) {
        *place = (cone_place){.slot = blackboard_slot(agent, key)};
        return place->slot != NO_SLOT;
    }
    vec3 location;
    bool is_set = blackboard_location(agent, key, &location, &place->slot);
    place->point = horizontal_part(location, agent->world->def.up);
    return is_set;
}

inline bool cone_holds(const agent_context *agent, const cone_query *query)
{
    pose_columns poses = sim_poses(agent->world);
    vec2 axis, sight;
    cone_directions(query, &poses, &axis, &sight);
    return cone_angle_holds(query->cone, axis, sight);
}

static inline void end_watching(struct chunk *chunk, bool added)
{
    chunk->failed |= !added;
    /* A key may have changed since the observer looked, so the cones are scanned once even if nobody moves. */
    chunk->next_wake = 0;
}

static inline void watch_facing(agent_context *agent, facing_cone entry, bool expected)
{
    cone_watches *cones = &agent->chunk->cones;
    end_watching(agent->chunk, agent->has_facing_cone ? cones_add_facing(cones, agent->row, entry, expected)
                                                      : cones_set_first(cones, agent->row, entry, expected));
    agent->has_facing_cone = true;
}

void cone_watch(agent_context *agent, const cone_query *query, bool expected)
{
    if (query->axis == CONE_FORWARD && query->observed.slot != NO_SLOT)
        watch_facing(agent, (facing_cone){query->origin.slot, query->observed.slot, query->cone}, expected);
    else
        end_watching(agent->chunk, cones_add_general(&agent->chunk->cones, agent->row, query, expected));
}

void cone_describe(const agent_context *agent, const struct attachment *decorator, const cone_query *query, buffer *out)
{
    const node_params *params = decorator->params;
    if (!query) {
        bool both_set = blackboard_is_set(agent, params->origin) && blackboard_is_set(agent, params->observed);
        blackboard_describe(agent,
                            both_set                                   ? params->direction
                            : blackboard_is_set(agent, params->origin) ? params->observed
                                                                       : params->origin,
                            out);
        return;
    }
    pose_columns poses = sim_poses(agent->world);
    vec2 a, b;
    cone_directions(query, &poses, &a, &b);
    double dot = (double)a.x * b.x + (double)a.y * b.y, cross = fabs((double)a.x * b.y - (double)a.y * b.x);
    double degrees = dot == 0 && cross == 0 ? 90 : atan2(cross, dot) * (180 / M_PI);
    buffer_printf(out, "%.4g degrees off, %s %g", round(degrees * 10) / 10,
                  decorator->inverts ? "must be at least" : "limit", angle_of(agent, params->half_angle));
}

static inline bool make_query(const agent_context *agent, const struct attachment *decorator, cone_query *query)
{
    const node_params *params = decorator->params;
    query->cone =
        params->half_angle.key == KEY_NONE ? decorator->cone : cone_angle_within(angle_of(agent, params->half_angle));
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

static inline void take_value(agent_context *agent, const struct attachment *decorator, bool value)
{
    if (value == is_marked(agent, decorator))
        return;
    set_mark(agent, decorator, value);
    observer_react(agent, decorator);
}

static void update(agent_context *agent, const struct attachment *decorator, int64_t elapsed)
{
    (void)elapsed;
    take_value(agent, decorator, holds(agent, decorator));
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
    cone_describe(agent, decorator, make_query(agent, decorator, &query) ? &query : NULL, out);
}

/* ---- The usual cone, which needs no query ---- */

/* Its `observed` is NO_SLOT if the key is unset. */
static inline facing_cone facing_of(const agent_context *agent, const struct attachment *decorator)
{
    return (facing_cone){agent->state->actor.slot, blackboard_target_at(agent, decorator->key_offset), decorator->cone};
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
    take_value(agent, decorator, facing_test(agent, decorator));
}

static void facing_schedule(agent_context *agent, const struct attachment *decorator)
{
    facing_cone entry = facing_of(agent, decorator);
    if (entry.observed != NO_SLOT)
        watch_facing(agent, entry, is_marked(agent, decorator));
    else if (is_marked(agent, decorator))
        wake_next_tick(agent);
}

static const attachment_behaviour *variant(struct attachment *decorator)
{
    static const attachment_behaviour facing = {.holds = facing_test,
                                                .activate = facing_activate,
                                                .update = facing_update,
                                                .schedule = facing_schedule,
                                                .describe = describe,
                                                .activation_updates = true};
    const node_params *params = decorator->params;
    bool has_facing_cone =
        params->origin == KEY_SELF && params->direction == KEY_NONE && params->half_angle.key == KEY_NONE;
    return has_facing_cone && decorator->key_type == KEY_ACTOR && params->observed != KEY_SELF ? &facing : NULL;
}

const attachment_behaviour cone_check_behaviour = {.holds = holds,
                                                   .activate = activate,
                                                   .update = update,
                                                   .schedule = schedule,
                                                   .describe = describe,
                                                   .variant = variant,
                                                   .activation_updates = true};
