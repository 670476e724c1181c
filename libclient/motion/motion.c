/* Motion: who moves an actor, and reading what Copse has made of it. */
#include "libclient/world/batch.h"
#include "libclient/world/failures.h"

_Static_assert((int)COPSE_MOTION_COPSE == (int)MOTION_COPSE && (int)COPSE_MOVE_STUCK == (int)MOVE_FAILURE_STUCK &&
                   (int)COPSE_EVENT_LINK_LEFT == (int)EVENT_LINK_LEFT,
               "public constants are those of the wire");

static bool is_rate(float rate)
{
    return rate >= 0 && rate <= (float)LIMIT_MOTION_RATE;
}

copse_status copse_set_motion(copse_world *world, copse_actor actor, const copse_motion_def *def)
{
    copse_motion_def chosen = {0};
    copse_status status = client_read_def(world->client, "copse_motion_def", def, &chosen, sizeof chosen);
    if (status != COPSE_OK)
        return status;
    if ((uint32_t)chosen.motion >= MOTION_KIND_COUNT)
        return client_fail(world->client, COPSE_ERR_INVALID, "motion: %d is no copse_motion", (int)chosen.motion);
    if (!is_rate(chosen.speed) || !is_rate(chosen.acceleration) || !is_rate(chosen.turn_rate))
        return client_fail(world->client, COPSE_ERR_INVALID, "%s: it must be from 0 to %d",
                           !is_rate(chosen.speed)          ? "speed"
                           : !is_rate(chosen.acceleration) ? "acceleration"
                                                           : "turn_rate",
                           LIMIT_MOTION_RATE);
    if (chosen.pace > LIMIT_PACE)
        return client_fail(world->client, COPSE_ERR_INVALID, "pace: it must be at most %d", LIMIT_PACE);
    input_record record = {.kind = INPUT_MOTION,
                           .option = (uint8_t)chosen.motion,
                           .name = chosen.pace,
                           .vector = {chosen.speed, chosen.acceleration, chosen.turn_rate}};
    return inputs_put_for(world, actor, record);
}

copse_slot_list copse_changed_slots(const copse_world *world)
{
    return (copse_slot_list){world->mirror.poses.changed.items, world->mirror.poses.changed.count};
}

static void put_vector(copse_vector_array array, uint32_t index, const vec3 *vector)
{
    if (array.xyz)
        memcpy((char *)array.xyz + index * array.stride, vector, sizeof *vector);
}

static inline void put_pose(const struct mirror *mirror, const copse_pose_arrays *arrays, uint32_t slot)
{
    uint32_t index = slot - arrays->first_slot;
    if (index >= arrays->count || !mirror->slots.items[slot].generation)
        return;
    const actor_pose *pose = &mirror->poses.poses.items[slot];
    if (pose->motion == MOTION_COPSE)
        put_vector(arrays->positions, index, &pose->position);
    if (pose->motion != MOTION_GAME)
        put_vector(arrays->velocities, index, &pose->velocity);
    if (pose->facing.x != 0 || pose->facing.y != 0 || pose->facing.z != 0)
        put_vector(arrays->facings, index, &pose->facing);
}

static bool has_short_stride(copse_vector_array array)
{
    return array.xyz && array.stride < sizeof(vec3);
}

copse_status copse_get_poses(copse_world *world, const copse_pose_arrays *arrays)
{
    copse_pose_arrays chosen = {0};
    copse_status status = world_check_driver(world, "read poses");
    if (status == COPSE_OK)
        status = client_read_def(world->client, "copse_pose_arrays", arrays, &chosen, sizeof chosen);
    if (status != COPSE_OK)
        return status;
    if (has_short_stride(chosen.positions) || has_short_stride(chosen.velocities) || has_short_stride(chosen.facings))
        return client_fail(world->client, COPSE_ERR_INVALID, "stride: it is in bytes, and at least 12");
    const pose_table *table = &world->mirror.poses;
    if (chosen.only_changed) {
        ARRAY_EACH (slot, table->changed)
            put_pose(&world->mirror, &chosen, *slot);
        return COPSE_OK;
    }
    for (uint32_t slot = chosen.first_slot; slot < table->poses.count && slot - chosen.first_slot < chosen.count;
         slot++)
        put_pose(&world->mirror, &chosen, slot);
    return COPSE_OK;
}

copse_move_failure copse_why_move_failed(const copse_event *event)
{
    bool failed = event->kind == COPSE_EVENT_FINISH && event->result == COPSE_FAILURE;
    return failed ? (copse_move_failure)event->cause : COPSE_MOVE_NO_FAILURE;
}

const char *copse_move_failure_name(uint32_t failure)
{
    return failure <= MOVE_FAILURE_STUCK ? move_failure_names[failure] : "unknown";
}
