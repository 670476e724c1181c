/* What a session knows of its world and its actors without asking. */
#include "libclient/world/failures.h"
#include "libclient/world/session.h"

/* Fills as much of the caller's struct as it has room for. Both start with their size, which stays. */
static copse_status give_info(const copse_world *world, const char *type_name, void *to, const void *from, size_t size)
{
    uint32_t room = 0;
    if (to)
        memcpy(&room, to, sizeof room);
    if (room <= sizeof room)
        return client_fail(world->client, COPSE_ERR_INVALID, "%s: set `size` to its sizeof first", type_name);
    memset(to, 0, room);
    memcpy(to, from, room < size ? room : size);
    memcpy(to, &room, sizeof room);
    return COPSE_OK;
}

copse_status copse_get_world_info(copse_world *world, copse_world_info *info)
{
    copse_world_info known = {.created = world->created,
                              .up = world->up == UP_Y ? COPSE_UP_Y : COPSE_UP_Z,
                              .unit = world->unit == UNIT_M ? COPSE_UNIT_M : COPSE_UNIT_CM,
                              .tick = world->last_tick.tick,
                              .revision = world->last_tick.revision,
                              .saved_tick = world->last_tick.saved_tick,
                              .time = (double)world->last_tick.now / MICROS_PER_SECOND,
                              .actors = world->mirror.actors,
                              .agents = world->mirror.agents,
                              .slot_count = world->mirror.slots.count};
    return give_info(world, "copse_world_info", info, &known, sizeof known);
}

copse_actor copse_actor_in_slot(const copse_world *world, uint32_t slot)
{
    uint32_t generation = slot < world->mirror.slots.count ? world->mirror.slots.items[slot].generation : 0;
    return generation ? (copse_actor){slot, generation} : (copse_actor){0};
}

copse_actor copse_find_actor(const copse_world *world, uint64_t id)
{
    return copse_actor_in_slot(world, mirror_slot_with_id(&world->mirror, id));
}

/* Every tick brings the driver the poses of the actors that Copse moves, so those are newer than any refresh. */
static mirror_place place_in_slot(const struct mirror *mirror, uint32_t slot)
{
    const actor_pose *pose = slot < mirror->poses.poses.count ? &mirror->poses.poses.items[slot] : NULL;
    if (pose && pose->motion == MOTION_COPSE)
        return (mirror_place){.position = pose->position, .forward = pose->facing};
    return slot < mirror->places.count ? mirror->places.items[slot] : (mirror_place){0};
}

copse_status copse_get_actor_info(copse_world *world, copse_actor actor, copse_actor_info *info)
{
    const struct mirror *mirror = &world->mirror;
    const mirror_slot *slot = mirror_slot_of(mirror, ref_of(actor));
    if (!slot)
        return world_fail_actor(world, actor);
    mirror_place place = place_in_slot(mirror, actor.slot);
    copse_actor_info known = {.tree = slot->layout ? mirror_layout_of(mirror, slot)->tree : 0,
                              .id = mirror->identities.items[actor.slot].id,
                              .user = slot->has_agent ? mirror->identities.items[actor.slot].user : 0,
                              .name = mirror_actor_name(mirror, actor.slot),
                              .position = public_vec3(place.position),
                              .forward = public_vec3(place.forward)};
    return give_info(world, "copse_actor_info", info, &known, sizeof known);
}

copse_event_list copse_events(const copse_world *world)
{
    return world->events;
}

const char *copse_event_kind_name(uint32_t kind)
{
    return kind < EVENT_KIND_COUNT ? event_kind_names[kind] : "unknown";
}

const char *copse_result_name(uint32_t outcome)
{
    return outcome <= RESULT_ABORTED ? result_names[outcome] : "unknown";
}

uint32_t copse_refused_inputs(const copse_world *world, const char **first_cause)
{
    if (first_cause)
        *first_cause = world->mirror.refusals ? world->mirror.first_refusal.text : "";
    return world->mirror.refusals;
}
