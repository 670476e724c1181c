/* One run of a place query. It reads the agent and the world, and changes only its worker's scratch memory. */
#ifndef CORE_RUN_PLACES_QUERY_RUN_H
#define CORE_RUN_PLACES_QUERY_RUN_H

#include "core/run/agent/blackboard.h"
#include "core/run/places/place_query.h"
#include "core/run/query_report.h"
#include "core/run/spatial/actor_index.h"

typedef struct query_run {
    const agent_context *agent;
    const sim *world;
    uint32_t slot; /* The agent's. */
    uint64_t random;
    uint64_t work;      /* In the budget's unit, about 0.1 microseconds. It depends on the query and the world alone. */
    actor_set *own_set; /* Outside a tick, where the index does not serve: room for a set of all actors. */
    query_item *items;
    uint32_t count;

    bool failed; /* Memory ran out. */
} query_run;

static inline path_request query_request(const query_run *run, vec3 from, vec3 to, const char *filter)
{
    return path_request_for(run->world, run->slot, from, to, filter);
}

/* The forward vector of the actor in that slot, or with NO_SLOT the agent's. */
static inline vec3 query_forward(const query_run *run, uint32_t slot)
{
    return column_get(&run->world->actors.forwards, slot == NO_SLOT ? run->slot : slot);
}

static inline float amount_of(const agent_context *agent, number_param amount)
{
    return number_within(agent, amount, -INFINITY, INFINITY);
}

#endif
