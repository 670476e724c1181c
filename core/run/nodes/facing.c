#include "core/run/nodes/facing.h"

#include "core/motion/turning.h"

bool facing_target_in(const agent_context *agent, key_index key, face_target *target)
{
    vec3 value;
    uint32_t slot;
    if (!blackboard_location(agent, key, &value, &slot))
        return false;
    up_axis up = agent->world->def.up;
    *target = (face_target){.vector = horizontal_part(value, up)};
    if (blackboard_type(agent, key) == KEY_ROTATOR)
        *target = (face_target){.vector = turning_direction_of_yaw(value.y, up), .is_direction = true};
    else if (slot != NO_SLOT)
        target->actor = *(const actor_ref *)blackboard_field(agent, key);
    return true;
}

bool facing_find_order(const agent_context *agent, face_target *target)
{
    for (const lane *each = agent->lanes; each < agent->lanes + agent->program->lane_count; each++)
        if (each->state == LANE_RUNNING && agent->nodes[each->task].behaviour == &face_task)
            return facing_target_in(agent, ((const face_params *)agent->nodes[each->task].params)->key, target);
    bool found = false;
    BITS_EACH (index, word, agent->program->attachment_words, agent->active[word] & agent->program->services[word])
        if (agent->attachments[index].behaviour == &face_service)
            found |= facing_target_in(agent, ((const face_params *)agent->attachments[index].params)->key, target);
    return found;
}
