/* The state hash. Journals hold it, so a later release must give the same hash for the same state. */
#include "core/run/replay.h"

#include "core/base/hash.h"
#include "core/motion/crowd_pages.h"
#include "core/run/state/sim_state.h"

enum { HASHED_FLAGS = AGENT_NO_CONTROLLER | AGENT_ONCE | AGENT_PAUSED | AGENT_UNSTARTED | AGENT_OVER };

static uint64_t add_bytes(uint64_t hash, const void *bytes, size_t size)
{
    return hash_add_span(hash, (span){bytes, size});
}

/* Cooldowns are summed, since they come in no fixed order. */
typedef struct cooldown_sum {
    int64_t now;
    uint64_t sum;
} cooldown_sum;

static void add_cooldown(void *context, const sim_cooldown *cooldown)
{
    cooldown_sum *running = context;
    if (cooldown->end > running->now)
        running->sum += hash_add_span(hash_add(cooldown->actor_id, (uint64_t)cooldown->end), span_of(cooldown->tag));
}

static uint64_t add_agent(const sim *world, uint64_t hash, agent_address at)
{
    const struct program *program = program_at(world, at);
    const agent_state *state = state_of(at);
    hash = hash_add(hash_add(hash_add(hash, state->flags & HASHED_FLAGS), state->user), state->random);
    hash = hash_add(hash, (uint64_t)state_clock(state, world->now));
    hash = hash_add(hash, state->current == NO_NODE ? 0 : program->nodes[state->current].handle);
    for (const program_key *key = program->keys; key < program->keys + program->key_count; key++) {
        key_value value = raw_to_value(key->type, raw_of_key(state, key), &at.chunk->text_pool);
        if (value.cleared)
            hash = hash_add(hash, 0);
        else if (key_type_is_text(key->type))
            hash = hash_add_span(hash, value.text);
        else
            hash = add_bytes(hash, state_at(state, key->offset), key_bytes(key->type));
    }
    const lane *lanes = state_lanes(state, program);
    for (const lane *each = lanes; each < lanes + program->lane_count; each++)
        if (each->state != LANE_IDLE)
            hash = hash_add(hash_add(hash, each->state), (uint64_t)each->value);
    return hash;
}

static uint64_t add_slot(const sim *world, uint64_t hash, uint32_t slot)
{
    sim_actor body;
    hash = hash_add(hash, sim_slot_generation(world, slot));
    if (!sim_get_actor(world, sim_actor_in_slot(world, slot), &body, NULL))
        return hash;
    const float shape[] = {body.position.x, body.position.y, body.position.z, body.forward.x,
                           body.forward.y,  body.forward.z,  body.radius,     body.half_height};
    hash = add_bytes(hash_add(hash_add(hash, body.id), body.class_name), shape, sizeof shape);
    cooldown_sum cooldowns = {.now = world->now};
    sim_each_cooldown(world, &body.id, add_cooldown, &cooldowns);
    hash = crowd_hash_walker(world, slot, hash_add(hash, cooldowns.sum));
    const char *group = sim_group_of(world, sim_actor_in_slot(world, slot));
    hash = *group ? hash_add_span(hash, span_of(group)) : hash;
    agent_address at;
    return sim_address_of(world, slot, &at) ? add_agent(world, hash, at) : hash;
}

uint64_t sim_hash_slots(const sim *world, uint32_t first, uint32_t count)
{
    ASSERT(!world->in_tick);
    uint64_t hash = hash_add(hash_add(world->tick, (uint64_t)world->now), world->agent_count);
    for (uint32_t slot = first; slot - first < count && slot < world->actors.slots; slot++)
        hash = add_slot(world, hash, slot);
    return hash;
}

uint64_t sim_state_hash(const sim *world)
{
    cooldown_sum cooldowns = {.now = world->now};
    sim_each_cooldown(world, NULL, add_cooldown, &cooldowns);
    sim_each_shared_cooldown(world, NULL, add_cooldown, &cooldowns, NULL);
    return hash_add(sim_hash_slots(world, 0, world->actors.slots), cooldowns.sum);
}
