#include "core/motion/crowd.h"

#include "core/base/hash.h"
#include "core/base/limits.h"

#include <inttypes.h>

enum { DEFAULT_SPEED_CM = 600, DEFAULT_ACCELERATION_CM = 2048, DEFAULT_TURN_RATE = 360 };

static sim_motion default_motion(const sim *world)
{
    float cm_per_unit = world->def.unit == UNIT_M ? 100 : 1;
    return (sim_motion){MOTION_GAME, DEFAULT_SPEED_CM / cm_per_unit, DEFAULT_ACCELERATION_CM / cm_per_unit,
                        DEFAULT_TURN_RATE, 1};
}

static void give_settings(walker_state *state, const sim_motion *settings)
{
    state->speed = settings->speed;
    state->acceleration = settings->acceleration;
    state->turn_rate = settings->turn_rate;
    state->pace = (uint16_t)settings->pace;
}

static void begin_slot(const sim *world, uint32_t slot)
{
    struct crowd *all = world->crowd;
    bool live = !bits_has(world->actors.empty, slot);
    all->movers.items[slot] = live ? (mover){.seen = world->actors.positions.horizontal[slot],
                                             .seen_height = world->actors.positions.heights[slot]}
                                   : (mover){0};
    all->walkers.items[slot] = (walker){.state.polygon = FOOTING_NONE};
    sim_motion usual = default_motion(world);
    give_settings(&all->walkers.items[slot].state, &usual);
    atomic_init(&all->awake.items[slot], false);
    all->changed.items[slot] = false;
    atomic_init(&all->changed_pages.items[slot / WALKERS_PER_PAGE], true);
}

static bool make_room(struct crowd *all, uint32_t slots)
{
    return ARRAY_RESERVE(all->movers, slots) && ARRAY_RESERVE(all->walkers, slots) &&
           ARRAY_RESERVE(all->awake, slots) && ARRAY_RESERVE(all->changed, slots) &&
           ARRAY_RESERVE(all->changed_pages, slots / WALKERS_PER_PAGE + 1);
}

bool crowd_reach(sim *world)
{
    uint32_t slots = world->actors.slots;
    struct crowd *all = world->crowd ? world->crowd : calloc(1, sizeof *all);
    if (!all || !make_room(all, slots)) {
        if (!world->crowd)
            crowd_destroy(all);
        return false;
    }
    world->crowd = all;
    all->kernels = world->kernels == &scalar_kernels ? &scalar_motion_kernels : vector_motion_kernels();
    for (; all->movers.count < slots; all->movers.count++)
        begin_slot(world, all->movers.count);
    all->changed_pages.count = (slots + WALKERS_PER_PAGE - 1) / WALKERS_PER_PAGE;
    return true;
}

void crowd_destroy(struct crowd *all)
{
    if (!all)
        return;
    for (uint32_t slot = 0; slot < all->movers.count; slot++)
        ARRAY_FREE(all->walkers.items[slot].corridor);
    ARRAY_EACH (output, all->outputs) {
        ARRAY_FREE(output->to_wake);
        ARRAY_FREE(output->crossings);
    }
    ARRAY_FREE(all->outputs);
    ARRAY_FREE(all->movers);
    ARRAY_FREE(all->walkers);
    free((void *)all->awake.items);
    ARRAY_FREE(all->changed);
    free((void *)all->changed_pages.items);
    ARRAY_FREE(all->discs);
    ARRAY_FREE(all->stepping);
    grid_free(&all->grid);
    free(all);
}

void crowd_reset_slot(sim *world, uint32_t slot)
{
    struct crowd *all = world->crowd;
    if (slot >= all->movers.count && !crowd_reach(world)) {
        world->broken = true;
        return;
    }
    all->moved_by_copse -= all->movers.items[slot].motion != MOTION_GAME;
    ARRAY_FREE(all->walkers.items[slot].corridor);
    begin_slot(world, slot);
    if (all->moved_by_copse && !bits_has(world->actors.empty, slot))
        crowd_wake(all, slot); /* Its step wakes those on whom it was put. */
}

void crowd_lose_footings(sim *world)
{
    for (uint32_t slot = 0; world->crowd && slot < world->crowd->movers.count; slot++) {
        walker *own = crowd_walker(world, slot);
        if (!own)
            continue;
        walker_lose_footing(own);
        crowd_wake(world->crowd, slot);
    }
}

void crowd_seek_exit(const sim *world, uint32_t slot, vec2 position)
{
    walker_state *state = &world->crowd->walkers.items[slot].state;
    const sim_navigation *navigation = &world->navigation;
    footing feet = {.point = vec3_of_parts(position, state->floor_height, world->def.up), .polygon = state->polygon};
    path_request request = path_request_for(world, slot, feet.point, feet.point, NULL);
    vec3 open_floor;
    state->flags &= (uint16_t)~WALKER_LEAVES;
    if (!navigation->find_exit || !navigation->find_exit(navigation->context, &request, &feet, &open_floor))
        return;
    state->flags |= WALKER_LEAVES;
    state->link_end = horizontal_part(open_floor, world->def.up);
    state->link_end_height = height_part(open_floor, world->def.up);
}

void crowd_notice_areas(sim *world)
{
    for (uint32_t slot = 0; world->crowd && slot < world->crowd->movers.count; slot++) {
        const walker *own = crowd_walker(world, slot);
        if (!own || own->state.flags & WALKER_ON_LINK)
            continue;
        bool left = own->state.flags & WALKER_LEAVES;
        crowd_seek_exit(world, slot, world->actors.positions.horizontal[slot]);
        if (left || own->state.flags & WALKER_LEAVES)
            crowd_wake(world->crowd, slot);
    }
}

static bool check_rate(float rate, const char *name, uint64_t id, error *err)
{
    return (rate >= 0 && rate <= (float)LIMIT_MOTION_RATE) ||
           FAIL(err, ERROR_INVALID, "the %s of actor %" PRIu64 " must be from 0 to %d", name, id, LIMIT_MOTION_RATE);
}

static bool check_motion(const sim_motion *given, uint64_t id, error *err)
{
    if (given->motion >= MOTION_KIND_COUNT)
        return FAIL(err, ERROR_INVALID, "%u is no kind of motion", given->motion);
    if (given->pace > LIMIT_PACE)
        return FAIL(err, ERROR_INVALID, "the pace of actor %" PRIu64 " must be at most %d", id, LIMIT_PACE);
    return check_rate(given->speed, "speed", id, err) && check_rate(given->acceleration, "acceleration", id, err) &&
           check_rate(given->turn_rate, "turn rate", id, err);
}

/* Walkers that began together must not do their rarer work in the same steps. This is drawn from the actor's place and
 * not from its slot, so that a scene plays the same whatever else the world holds. */
static void draw_turns(mover *body, walker_state *state)
{
    uint64_t draw = hash_add_span(0, (span){(const char *)&body->seen, sizeof body->seen});
    state->steps = (uint16_t)draw;
    body->rank = (uint8_t)(draw >> 32);
}

static void change_kind(sim *world, uint32_t slot, motion_kind kind)
{
    struct crowd *all = world->crowd;
    mover *body = &all->movers.items[slot];
    walker *own = &all->walkers.items[slot];
    all->moved_by_copse += (uint32_t)(kind != MOTION_GAME) - (body->motion != MOTION_GAME);
    body->motion = (uint8_t)kind;
    body->seen = world->actors.positions.horizontal[slot];
    body->seen_height = world->actors.positions.heights[slot];
    walker_lose_footing(own);
    draw_turns(body, &own->state);
    if (kind != MOTION_GAME)
        return;
    *body = (mover){.seen = body->seen, .seen_height = body->seen_height};
    ARRAY_FREE(own->corridor);
    own->state.flags &= WALKER_FACES | WALKER_PAUSED;
    own->state.drive = own->state.dodge = (vec2){0};
    own->state.climb = 0;
    own->state.verdict = WALK_GOES_ON;
}

bool sim_set_motion(sim *world, actor_ref actor, const sim_motion *given, error *err)
{
    if (!actors_check(&world->actors, actor, err) || !check_motion(given, world->actors.bodies[actor.slot].id, err))
        return false;
    if (!crowd_reach(world))
        return FAIL_MEMORY(err);
    sim_motion settings = default_motion(world);
    settings.speed = given->speed > 0 ? given->speed : settings.speed;
    settings.acceleration = given->acceleration > 0 ? given->acceleration : settings.acceleration;
    settings.turn_rate = given->turn_rate > 0 ? given->turn_rate : settings.turn_rate;
    settings.pace = given->pace ? given->pace : settings.pace;
    world->crowd->has_paces |= settings.pace > 1;
    give_settings(&world->crowd->walkers.items[actor.slot].state, &settings);
    if (given->motion != world->crowd->movers.items[actor.slot].motion)
        change_kind(world, actor.slot, given->motion);
    crowd_update_flags(world->crowd, actor.slot);
    crowd_wake(world->crowd, actor.slot);
    world->crowd->changed.items[actor.slot] = true;
    crowd_wake_agent(world, actor.slot); /* Its visit gives the walker its orders. */
    return true;
}

void sim_refit_motion(sim *world, actor_ref actor)
{
    if (world->crowd)
        crowd_wake(world->crowd, actor.slot); /* It may have grown into others. */
    walker *own = crowd_walker(world, actor.slot);
    if (!own)
        return;
    own->state.dodge = (vec2){0};
    own->state.flags &= (uint16_t)~WALKER_QUEUES;
    walker_lose_footing(own);
    crowd_wake_agent(world, actor.slot);
}

sim_motion sim_get_motion(const sim *world, uint32_t slot)
{
    if (!world->crowd)
        return default_motion(world);
    const walker_state *state = &world->crowd->walkers.items[slot].state;
    return (sim_motion){world->crowd->movers.items[slot].motion, state->speed, state->acceleration, state->turn_rate,
                        state->pace};
}

static actor_pose pose_of(const sim *world, uint32_t slot)
{
    const mover *body = &world->crowd->movers.items[slot];
    const walker_state *state = &world->crowd->walkers.items[slot].state;
    up_axis up = world->def.up;
    actor_pose pose = {.slot = slot,
                       .motion = body->motion,
                       .position = column_get(&world->actors.positions, slot),
                       .facing = column_get(&world->actors.forwards, slot)};
    if (body->motion != MOTION_GAME)
        pose.velocity = vec3_of_parts(body->velocity, body->flags & NEIGHBOUR_CLIMBS ? state->climb : 0, up);
    if (body->motion != MOTION_COPSE)
        pose.facing = vec3_of_parts(state->facing, 0, up);
    return pose;
}

size_t sim_read_poses(const sim *world, bool all_of_them, uint32_t *next_slot, actor_pose *poses, size_t most)
{
    const struct crowd *all = world->crowd;
    size_t count = 0;
    uint32_t slot = *next_slot;
    for (; all && slot < all->movers.count && count < most; slot++)
        if (all->changed.items[slot] || (all_of_them && (all->movers.items[slot].motion != MOTION_GAME ||
                                                         all->walkers.items[slot].state.flags & WALKER_FACES)))
            poses[count++] = pose_of(world, slot);
    *next_slot = slot;
    return count;
}
