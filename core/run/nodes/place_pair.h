/* Two places and the distance between them, as `measure` and `distance` take it. */
#ifndef CORE_RUN_NODES_PLACE_PAIR_H
#define CORE_RUN_NODES_PLACE_PAIR_H

#include "core/run/nodes/node.h"
#include "core/run/state/watches.h"

typedef struct place_pair {
    key_index from, to;
    bool is_flat; /* Heights do not count. */
} place_pair;

static inline place_pair place_pair_of(node_setup *setup)
{
    place_pair pair = {node_param(setup->def, "from")->key, node_param(setup->def, "to")->key,
                       node_chose(setup->def, "distance", "2d")};
    setup->program->reads_heights |= !pair.is_flat;
    return pair;
}

/* False if either key is unset. */
static inline bool place_pair_locate(const agent_context *agent, place_pair pair, watched_place places[2])
{
    return blackboard_location(agent, pair.from, &places[0].point, &places[0].slot) &&
           blackboard_location(agent, pair.to, &places[1].point, &places[1].slot);
}

static inline bool place_pair_distance(const agent_context *agent, place_pair pair, float *distance)
{
    watched_place places[2];
    if (!place_pair_locate(agent, pair, places))
        return false;
    *distance = place_distance(places[0].point, places[1].point, agent->world->def.up, pair.is_flat);
    return true;
}

/* Such as "Enemy is 312 cm from SelfActor", or which key is unset. */
static inline void place_pair_describe(const agent_context *agent, place_pair pair, buffer *out)
{
    float distance;
    if (place_pair_distance(agent, pair, &distance))
        buffer_printf(out, "%s is %.5g %s from %s", agent->program->keys[pair.to].name, distance,
                      length_unit_names[agent->world->def.unit], agent->program->keys[pair.from].name);
    else
        blackboard_describe(agent, blackboard_is_set(agent, pair.from) ? pair.to : pair.from, out);
}

#endif
