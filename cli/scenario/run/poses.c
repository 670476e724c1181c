#include "cli/scenario/run/poses.h"

void poses_change_motion(struct runner *runner, game_actor *changed, const actor_change *change)
{
    const bool *given = change->given;
    copse_motion_def *def = &changed->motion;
    if (!given[ACTOR_MOTION] && !given[ACTOR_ACCELERATION] && !given[ACTOR_TURN_RATE] && !given[ACTOR_PACE] &&
        !(given[ACTOR_SPEED] && def->size))
        return;
    *def = (copse_motion_def){sizeof *def,
                              given[ACTOR_MOTION] ? (copse_motion)change->motion : def->motion,
                              changed->speed,
                              given[ACTOR_ACCELERATION] ? change->acceleration : def->acceleration,
                              given[ACTOR_TURN_RATE] ? change->turn_rate : def->turn_rate,
                              given[ACTOR_PACE] ? (uint32_t)change->pace : def->pace};
    runner_must(runner, copse_set_motion(runner->world, changed->handle, def));
}

static game_actor *end_of_actors(const struct runner *runner)
{
    return runner->actors + (size_t)runner->def.copies * runner->scenario->actors.texts.count;
}

void poses_read(struct runner *runner)
{
    runner->has_poses |= copse_changed_slots(runner->world).count > 0;
    for (game_actor *each = runner->actors; runner->has_poses && each < end_of_actors(runner); each++) {
        each->velocity = each->facing = (copse_vec3){0};
        copse_pose_arrays own = {.size = sizeof own,
                                 .first_slot = each->handle.slot,
                                 .count = each->is_there,
                                 .positions = {&each->position.x, sizeof *each},
                                 .velocities = {&each->velocity.x, sizeof *each},
                                 .facings = {&each->facing.x, sizeof *each}};
        runner_must(runner, copse_get_poses(runner->world, &own));
    }
}

static bool is_zero(copse_vec3 vector)
{
    return vector.x == 0 && vector.y == 0 && vector.z == 0;
}

void poses_obey(struct runner *runner)
{
    float dt = (float)runner->scenario->dt_micros / MICROS_PER_SECOND;
    for (game_actor *each = runner->actors; runner->has_poses && each < end_of_actors(runner); each++) {
        if (each->motion.motion == COPSE_MOTION_COPSE)
            continue;
        if (!is_zero(each->facing))
            runner_must(runner, copse_set_forward(runner->world, each->handle, each->facing));
        if (is_zero(each->velocity))
            continue;
        copse_vec3 *at = &each->position;
        *at = (copse_vec3){at->x + each->velocity.x * dt, at->y + each->velocity.y * dt, at->z + each->velocity.z * dt};
        runner_must(runner, copse_set_position(runner->world, each->handle, *at));
    }
}
