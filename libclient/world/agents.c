/* Inputs about agents, but for their keys. */
#include "libclient/world/agent_export.h"
#include "libclient/world/batch.h"
#include "libclient/world/calls.h"
#include "libclient/world/failures.h"
#include "libclient/world/session.h"

#include <inttypes.h>

static copse_status find_agent(const copse_world *world, copse_actor actor, mirror_slot **slot)
{
    *slot = mirror_slot_of(&world->mirror, ref_of(actor));
    if (!*slot)
        return world_fail_actor(world, actor);
    return (*slot)->has_agent ? COPSE_OK : world_fail_no_agent(world, actor);
}

static copse_status put_for_agent(copse_world *world, copse_actor actor, input_record record)
{
    mirror_slot *slot;
    copse_status status = find_agent(world, actor, &slot);
    return status == COPSE_OK ? inputs_put_for(world, actor, record) : status;
}

static copse_status check_no_agent(const copse_world *world, copse_actor actor)
{
    const mirror_slot *slot = mirror_slot_of(&world->mirror, ref_of(actor));
    if (!slot)
        return world_fail_actor(world, actor);
    if (slot->has_agent)
        return client_fail(world->client, COPSE_ERR_CONFLICT, "actor %" PRIu64 " has an agent already",
                           world->mirror.identities.items[actor.slot].id);
    return COPSE_OK;
}

/* Writes a record that gives its actor an agent of this layout. */
static copse_status put_with_layout(copse_world *world, input_record record, span tail, uint32_t layout)
{
    copse_status status = inputs_reserve(world, tail.size);
    if (status != COPSE_OK)
        return status;
    mirror_slot *slot = &world->mirror.slots.items[record.actor.slot];
    bool replaces = !slot->has_agent || slot->layout != layout;
    if (!mirror_set_agent(&world->mirror, slot, layout))
        return world_fail_memory(world);
    slot->ahead |= replaces && world->phase != PHASE_IDLE;
    if (record.kind != INPUT_RESTART_AGENT)
        world->mirror.identities.items[record.actor.slot].user = record.number;
    return inputs_put(world, record, tail);
}

copse_status copse_add_agent(copse_world *world, copse_actor actor, const copse_agent_def *def)
{
    copse_agent_def chosen = {0};
    uint32_t layout = 0;
    copse_status status = world_check_driver(world, "add agents");
    if (status == COPSE_OK)
        status = client_read_def(world->client, "copse_agent_def", def, &chosen, sizeof chosen);
    if (status == COPSE_OK)
        status = check_no_agent(world, actor);
    if (status == COPSE_OK)
        status = world_tree_layout(world, chosen.tree, &layout);
    if (status != COPSE_OK)
        return status;
    input_record record = {.kind = INPUT_ADD_AGENT, .actor = ref_of(actor), .number = chosen.user};
    record.name = chosen.tree;
    record.option =
        (uint8_t)((chosen.no_controller ? AGENT_OPTION_NO_CONTROLLER : 0) | (chosen.once ? AGENT_OPTION_ONCE : 0));
    span seed = {(const char *)&chosen.seed, chosen.has_seed ? sizeof chosen.seed : 0};
    return put_with_layout(world, record, seed, layout);
}

copse_status copse_import_agent(copse_world *world, copse_actor actor, copse_bytes state, uint64_t user)
{
    copse_status status = world_check_driver(world, "import agents");
    if (status == COPSE_OK)
        status = check_no_agent(world, actor);
    if (status != COPSE_OK)
        return status;
    if (!state.data || !state.size || state.size > UINT32_MAX)
        return client_fail(world->client, COPSE_ERR_INVALID, "state: %zu bytes cannot be an exported agent",
                           state.data ? state.size : 0);
    input_record record = {.kind = INPUT_IMPORT_AGENT, .actor = ref_of(actor), .number = user};
    span bytes = {state.data, state.size};
    reader head = reader_of(bytes);
    if (reader_u32(&head) == EXPORT_MARK_COOLDOWNS)
        return inputs_put(world, record, bytes);
    if (!mirror_keep_import(&world->mirror, actor.slot, bytes))
        return world_fail_memory(world);
    return put_with_layout(world, record, bytes, 0);
}

copse_status copse_remove_agent(copse_world *world, copse_actor actor)
{
    copse_status status = world_check_driver(world, "remove agents");
    if (status == COPSE_OK)
        status = put_for_agent(world, actor, (input_record){.kind = INPUT_REMOVE_AGENT});
    if (status != COPSE_OK)
        return status;
    mirror_slot *slot = &world->mirror.slots.items[actor.slot];
    mirror_remove_agent(&world->mirror, slot);
    slot->ahead = world->phase != PHASE_IDLE;
    return COPSE_OK;
}

copse_status copse_restart_agent(copse_world *world, copse_actor actor, copse_name tree)
{
    mirror_slot *slot = NULL;
    copse_status status = world_check_driver(world, "restart agents");
    if (status == COPSE_OK)
        status = find_agent(world, actor, &slot);
    if (status != COPSE_OK || !slot)
        return status;
    uint32_t layout = slot->layout;
    /* Its keys carry over, so the mirror needs them first. */
    if (tree && !layout)
        status = world_fetch_imported_keys(world, actor);
    if (tree && status == COPSE_OK)
        status = world_tree_layout(world, tree, &layout);
    input_record record = {.kind = INPUT_RESTART_AGENT, .actor = ref_of(actor), .name = tree};
    return status == COPSE_OK ? put_with_layout(world, record, (span){0}, layout) : status;
}

copse_status copse_pause_agent(copse_world *world, copse_actor actor, bool paused)
{
    copse_status status = world_check_driver(world, "pause agents");
    input_record record = {.kind = INPUT_PAUSE_AGENT, .option = paused};
    return status == COPSE_OK ? put_for_agent(world, actor, record) : status;
}

copse_status copse_set_user(copse_world *world, copse_actor actor, uint64_t user)
{
    copse_status status = world_check_driver(world, "set an agent's word");
    if (status == COPSE_OK)
        status = put_for_agent(world, actor, (input_record){.kind = INPUT_USER, .number = user});
    if (status == COPSE_OK)
        world->mirror.identities.items[actor.slot].user = user;
    return status;
}

copse_status copse_finish(copse_world *world, copse_actor actor, uint64_t run, copse_result outcome)
{
    if (!mirror_has_actor(&world->mirror, ref_of(actor)))
        return world_fail_actor(world, actor);
    if (outcome != COPSE_SUCCESS && outcome != COPSE_FAILURE && outcome != COPSE_ABORTED)
        return client_fail(world->client, COPSE_ERR_INVALID, "outcome: %d is not success, failure or aborted", outcome);
    if (!layout_cache_find(&world->mirror.layout_cache, ref_of(actor)) &&
        !world->mirror.slots.items[actor.slot].has_agent)
        return COPSE_OK;
    copse_status status = inputs_reserve(world, 0);
    if (status != COPSE_OK)
        return status;
    input_record *record = inputs_open(world, INPUT_FINISH, actor);
    record->option = (uint8_t)outcome;
    record->number = run;
    return COPSE_OK;
}

copse_status copse_stop_agent(copse_world *world, copse_actor actor)
{
    return put_for_agent(world, actor, (input_record){.kind = INPUT_STOP});
}

copse_status copse_set_subtree(copse_world *world, copse_actor actor, copse_name tag, copse_name tree)
{
    uint32_t layout;
    copse_status status = world_check_name(world, tag, "tag");
    /* Asking for its layout shows at once whether there is such a tree, and whether this world may run it. */
    if (status == COPSE_OK && tree)
        status = world_tree_layout(world, tree, &layout);
    input_record record = {.kind = INPUT_SUBTREE, .name = tag, .other = tree};
    return status == COPSE_OK ? put_for_agent(world, actor, record) : status;
}

static copse_status publish(copse_world *world, copse_actor actor, copse_name condition, result answer)
{
    mirror_slot *slot;
    copse_status status = world_check_name(world, condition, "condition");
    if (status == COPSE_OK)
        status = find_agent(world, actor, &slot);
    if (status == COPSE_OK)
        status = inputs_reserve(world, 0);
    if (status != COPSE_OK)
        return status;
    input_record *record = inputs_open(world, INPUT_PUBLISH, actor);
    record->option = (uint8_t)answer;
    record->name = condition;
    return COPSE_OK;
}

copse_status copse_publish(copse_world *world, copse_actor actor, copse_name condition, bool answer)
{
    return publish(world, actor, condition, answer ? RESULT_SUCCESS : RESULT_FAILURE);
}

copse_status copse_unpublish(copse_world *world, copse_actor actor, copse_name condition)
{
    return publish(world, actor, condition, RESULT_NONE);
}
