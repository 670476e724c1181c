#include "core/run/senses/memory.h"

#include "core/run/agent/blackboard.h"
#include "core/run/spatial/actor_index.h"

#define SWITCH_DISTANCE 0.8
#define SWITCH_THREAT 0.1

remembered_actor *memory_find(sense_memory *memory, actor_ref actor)
{
    for (remembered_actor *each = memory->actors; each < memory->actors + memory->count; each++)
        if (same_actor(each->actor, actor))
            return each;
    return NULL;
}

void memory_drop(sense_memory *memory, remembered_actor *entry)
{
    *entry = memory->actors[--memory->count];
}

void memory_expire(const agent_context *agent, const sense_def *sense)
{
    const sim *world = agent->world;
    sense_memory *memory = state_memory(agent->state, sense);
    for (uint32_t i = memory->count; i--;) {
        remembered_actor *each = &memory->actors[i];
        int64_t age = agent->clock - each->time;
        if (!actor_is_live(&world->actors, each->actor) ||
            (!each->is_seen && age > 0 && age >= time_of(agent, sense->forget_after)) ||
            actor_layer(world, each->actor.slot) != actor_layer(world, agent->state->actor.slot) ||
            !actor_passes(world, each->actor.slot, sense->filter))
            memory_drop(memory, each);
    }
}

static double squared_gap(const agent_context *agent, const remembered_actor *other)
{
    return distance_squared(actor_centre(agent->world, other->actor.slot),
                            actor_centre(agent->world, agent->state->actor.slot));
}

/* The one order of importance: by threat if that chooses; then the seen by distance; then the others by time. */
static bool outranks(const agent_context *agent, const sense_def *sense, const remembered_actor *a,
                     const remembered_actor *b)
{
    if (sense->by_threat && a->threat != b->threat)
        return a->threat > b->threat;
    if (a->is_seen != b->is_seen)
        return a->is_seen;
    if (!a->is_seen && a->time != b->time)
        return a->time > b->time;
    double nearer_by = a->is_seen ? squared_gap(agent, b) - squared_gap(agent, a) : 0;
    return nearer_by != 0 ? nearer_by > 0 : a->actor.slot < b->actor.slot;
}

void memory_add(const agent_context *agent, const sense_def *sense, remembered_actor entry)
{
    sense_memory *memory = state_memory(agent->state, sense);
    if (memory->count < LIMIT_REMEMBERED_ACTORS) {
        memory->actors[memory->count++] = entry;
        return;
    }
    remembered_actor *least = &entry;
    for (remembered_actor *each = memory->actors; each < memory->actors + memory->count; each++)
        if (!same_actor(each->actor, memory->choice) && outranks(agent, sense, least, each))
            least = each;
    if (least != &entry)
        *least = entry;
}

const remembered_actor *memory_choose(const agent_context *agent, const sense_def *sense)
{
    sense_memory *memory = state_memory(agent->state, sense);
    const remembered_actor *present = memory_find(memory, memory->choice), *best = NULL;
    for (const remembered_actor *each = memory->actors; each < memory->actors + memory->count; each++)
        if (!best || outranks(agent, sense, each, best))
            best = each;
    if (!present || !best)
        return best;
    if (sense->by_threat && best->threat != present->threat)
        return (double)best->threat - present->threat > SWITCH_THREAT * fabsf(present->threat) ? best : present;
    if (!present->is_seen)
        return best->is_seen ? best : present;
    return sqrt(squared_gap(agent, best)) < SWITCH_DISTANCE * sqrt(squared_gap(agent, present)) ? best : present;
}
