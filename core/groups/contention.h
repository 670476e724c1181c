/* How agents on many threads come to hold a resource without passing its limit (B86).
 *
 * A visit runs as if it will get any resource that has room. If at its end it has really taken one, it is undone, and
 * the agent is a contender. When all other agents are done, the simulation's thread serves the contenders in a fixed
 * order. That is a wave. They run again: a winner does what it did before, and a loser finds the resource full. So an
 * agent that would not use a resource never keeps it from another, and nothing depends on the workers. */
#ifndef CORE_GROUPS_CONTENTION_H
#define CORE_GROUPS_CONTENTION_H

#include "core/groups/sharing.h"
#include "core/run/agent/agent_context.h"

/* ---- For nodes ---- */

static inline void agent_add_effect(agent_context *agent, shared_effect effect)
{
    ASSERT(agent->program->is_elaborate);
    agent->chunk->failed |= !ARRAY_PUSH(agent->workspace->effects, effect);
}

/* NULL if it does not hold the resource. What it has given back in this tick still counts. */
static inline const holding *agent_holding(const agent_context *agent, resource_id resource)
{
    return holdings_find(&agent->world->shared->holdings, agent->state->actor.slot, resource);
}

/* How many hold it, as the agent is to see that. A winner's own grant is not among them. */
uint32_t agent_count_holders(const agent_context *agent, resource_id resource);

/* While it is scheduled: has it visited when the resource changes. */
static inline void agent_await_resource(agent_context *agent, resource_id resource)
{
    agent->chunk->failed |= !watches_add_signal(&agent->chunk->watches, agent->row, signal_of(resource));
}

/* Such as "wolf1, wolf4 and 3 more". */
void contention_describe_holders(const sim *world, resource_id resource, buffer *out);

/* ---- For the engine ---- */

/* Takes the effects of a visit, or of a stop outside a pass. Returns whether the agent is a contender, whose visit
 * must be undone. A stop makes none. */
bool contention_end_visit(agent_context *agent);
/* Starts the shared cooldowns among the effects so far. */
void contention_start_cooldowns(sim *world);
/* Has the index follow the state of the actor's agent, if it has one: at the end of the tick, or now if there is none.
 */
void contention_follow(sim *world, uint32_t slot);
/* Lets an imported agent take what it held in its former world, as far as there is room. */
void contention_import(sim *world, agent_address at);

/* ---- Phases of the tick ---- */

/* Wakes the agents that wait for a resource which has changed. */
void contention_wake_waiters(sim *world);
/* Grants what there is room for, and wakes the contenders. False if there are none. */
bool contention_decide(sim *world);
/* Starts the shared cooldowns that agents have set, and frees what they have given back. */
void contention_settle(sim *world);

#endif
