#include "core/groups/membership.h"

#include "core/groups/contention.h"
#include "core/groups/shared_keys.h"

void sharing_agent_changed(sim *world, agent_address at)
{
    contention_start_cooldowns(world); /* Those of the nodes that it has left. */
    shared_keys_join(world, at);
    if (program_at(world, at)->holder_count)
        contention_follow(world, state_of(at)->actor.slot);
}

void sharing_remove_actor(sim *world, uint32_t slot)
{
    group_remove_member(&world->shared->table, slot, world->now);
    if (world->actors.count == 1)
        group_forget_values(&world->shared->table, WORLD_GROUP);
}

bool sim_set_group(sim *world, actor_ref actor, span name, error *err)
{
    group_table *table = &world->shared->table;
    if (!actors_check(&world->actors, actor, err))
        return false;
    group_number number = group_find(table, name);
    if (name.size && number == NO_GROUP && (number = group_create(table, name, NO_GROUP, err)) == NO_GROUP)
        return false;
    if (number == group_of_slot(table, actor.slot))
        return true;
    group_remove_member(table, actor.slot, world->now);
    world->broken |= number != NO_GROUP && !group_add_member(table, number, actor.slot);
    agent_address at;
    if (sim_address_of(world, actor.slot, &at)) {
        chunk_wake_and_drop_polls(at.chunk, at.row);
        sharing_agent_changed(world, at);
    }
    return true;
}

const char *sim_group_of(const sim *world, actor_ref actor)
{
    const group_table *table = &world->shared->table;
    group_number number = actor_is_live(&world->actors, actor) ? group_of_slot(table, actor.slot) : NO_GROUP;
    return number == NO_GROUP ? "" : table->groups.items[number].name;
}

bool sim_each_member(const sim *world, span name, actor_visitor *visit, void *context, error *err)
{
    group_number number = group_find_or_fail(&world->shared->table, name, err);
    if (number == NO_GROUP)
        return false;
    ARRAY_EACH (slot, world->shared->table.groups.items[number].members)
        visit(context, sim_actor_in_slot(world, *slot));
    return true;
}

share_scope sim_key_scope(const sim *world, actor_ref actor, name_id key)
{
    agent_address at;
    if (!sim_find_address(world, actor, &at, NULL))
        return SCOPE_ACTOR;
    key_index index = program_use(program_at(world, at), key)->key;
    return index == KEY_NONE ? SCOPE_ACTOR : program_at(world, at)->tree.key_scopes[index];
}
