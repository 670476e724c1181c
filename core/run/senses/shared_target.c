#include "core/run/senses/shared_target.h"

#include "core/groups/shared_keys.h"

static group_number group_of_target(const sim *world, const agent_state *state, const struct program *program,
                                    const sense_def *sense)
{
    return group_in_scope(&world->shared->table, state->actor.slot, program->tree.key_scopes[sense->target]);
}

bool shared_target_release(agent_context *agent, const sense_def *sense)
{
    if (group_of_target(agent->world, agent->state, agent->program, sense) == NO_GROUP)
        return false;
    agent->chunk->failed |= !ARRAY_PUSH(agent->workspace->releasing, agent->state->actor.slot);
    return true;
}

/* `held` if a member has chosen it; otherwise the choice of the member that was created first, or nobody. */
static actor_ref successor_of(const sim *world, group_number number, name_id key, actor_ref held)
{
    actor_ref successor = {0};
    uint64_t first = UINT64_MAX;
    for (agent_walk walk = {0}; group_next_agent(world, number, &walk);) {
        const struct program *program = program_at(world, walk.at);
        const agent_state *state = state_of(walk.at);
        for (const sense_def *sense = program->senses; sense; sense = sense->next) {
            actor_ref choice = state_memory(state, sense)->choice;
            if (program->tree.layout.keys[sense->target].name != key ||
                group_of_target(world, state, program, sense) != number ||
                !bits_has(state_active(state), sense->attachment) || !actor_is_live(&world->actors, choice))
                continue;
            if (same_actor(choice, held))
                return held;
            if (agent_order(walk.at) < first) {
                first = agent_order(walk.at);
                successor = choice;
            }
        }
    }
    return successor;
}

/* Each key is settled once, and to the same end whichever member comes first. */
static void settle_member(sim *world, agent_address at, map *settled)
{
    const struct program *program = program_at(world, at);
    for (const sense_def *sense = program->senses; sense; sense = sense->next) {
        group_number number = group_of_target(world, state_of(at), program, sense);
        name_id key = program->tree.layout.keys[sense->target].name;
        actor_ref released = state_memory(state_of(at), sense)->released;
        uint64_t id = (uint64_t)number << 32 | key;
        if (number == NO_GROUP || !released.generation || map_get(settled, id) != MAP_MISSING)
            continue;
        const group_value *value = group_find_value(&world->shared->table.groups.items[number], key, KEY_ACTOR);
        if (!value || memcmp(&value->raw, &released, sizeof released) != 0)
            continue;
        world->broken |= !map_put(settled, id, 0);
        actor_ref next = successor_of(world, number, key, released);
        if (!same_actor(next, released))
            shared_keys_put(world, number, key,
                            &(key_value){.type = KEY_ACTOR, .cleared = !next.generation, .actor = next});
    }
}

void shared_targets_settle(sim *world)
{
    map settled = {0};
    for (struct workspace *each = world->workspaces; each < world->workspaces + world->def.executor.workers; each++) {
        agent_address at;
        ARRAY_EACH (slot, each->releasing)
            if (sim_address_of(world, *slot, &at))
                settle_member(world, at, &settled);
        each->releasing.count = 0;
    }
    if (settled.capacity)
        map_free(&settled);
}
