/* What `cone_check` and `keep_in_cone` share: a cone between the places that keys hold (B49), which is tested in a
 * visit and watched by the kernels between visits. */
#ifndef CORE_RUN_NODES_CONE_QUERY_H
#define CORE_RUN_NODES_CONE_QUERY_H

#include "core/run/nodes/node.h"

typedef struct cone_params {
    cone_angle angle;         /* Of `half_angle`, unless that comes from a key. */
    uint32_t observed_offset; /* Of that key, in an agent's state. */
    key_index origin, observed;
    key_index direction; /* KEY_NONE without one. */
    number_param half_angle;
} cone_params;

/* All but `angle` and `direction`. */
cone_params cone_params_of(const node_setup *setup);

/* False if the key is unset. */
static inline bool cone_place_of(const agent_context *agent, key_index key, cone_place *place)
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

static inline bool cone_holds(const agent_context *agent, const cone_query *query)
{
    pose_columns poses = sim_poses(agent->world);
    vec2 axis, sight;
    cone_directions(query, &poses, &axis, &sight);
    return cone_angle_holds(query->cone, axis, sight);
}

static inline void cone_watch_added(struct chunk *chunk, bool added)
{
    chunk->failed |= !added;
    /* A key may have changed since the observer looked, so the cones are scanned once even if nobody moves. */
    chunk->next_wake = 0;
}

/* While the agent is scheduled: has it woken when the verdict is not the expected one. */
static inline void cone_watch_facing(agent_context *agent, facing_cone entry, bool expected)
{
    cone_watches *cones = &agent->chunk->cones;
    cone_watch_added(agent->chunk, agent->has_facing_cone ? cones_add_facing(cones, agent->row, entry, expected)
                                                          : cones_set_first(cones, agent->row, entry, expected));
    agent->has_facing_cone = true;
}

/* The same for any cone. */
void cone_watch(agent_context *agent, const cone_query *query, bool expected);
/* `query` is NULL if one of the keys is unset. */
void cone_describe(const agent_context *agent, const cone_params *params, bool inverts, const cone_query *query,
                   buffer *out);

#endif
