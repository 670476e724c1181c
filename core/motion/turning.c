#include "core/motion/turning.h"

#define RADIANS_PER_DEGREE 0.017453292F

vec2 turning_direction_of_yaw(float yaw, up_axis up)
{
    float degrees = remainderf(yaw, 360);
    cone_angle angle = cone_angle_within(fabsf(degrees));
    /* By the right-hand rule, a turn about Y leads from X to minus Z. */
    return (vec2){angle.cosine, (degrees < 0) == (up == UP_Y) ? angle.sine : -angle.sine};
}

static cone_angle angle_of_step(float degrees)
{
    if (degrees > 30)
        return cone_angle_within(degrees);
    float radians = degrees * RADIANS_PER_DEGREE, squared = radians * radians;
    return (cone_angle){radians * (1 - squared * (1.0F / 6) * (1 - squared * 0.05F)),
                        1 - squared * 0.5F * (1 - squared * (1.0F / 12))};
}

/* Both have length 1, or `from` is zero. */
static vec2 turned_towards(vec2 from, vec2 to, float degrees)
{
    cone_angle step = angle_of_step(degrees);
    if (vec2_dot(from, to) >= step.cosine || degrees >= 180 || vec2_is_zero(from))
        return to;
    float sine = vec2_cross(from, to) < 0 ? -step.sine : step.sine;
    return (vec2){from.x * step.cosine - from.y * sine, from.x * sine + from.y * step.cosine};
}

static vec2 wanted_direction(const sim *world, uint32_t slot, const walker_state *state, vec2 way)
{
    const vec2 *positions = world->actors.positions.horizontal;
    if (!(state->flags & WALKER_FACES_PLACE))
        return state->flags & WALKER_FACES_DIRECTION ? state->face_target : way;
    return vec2_between(positions[slot], state->face_target);
}

/* To within less than the hundredth of a degree that `face` can ask for. */
static bool is_along(vec2 forward, vec2 way)
{
    return fabsf(vec2_cross(forward, way)) < vec2_dot(forward, way) * 1e-4F;
}

bool turning_step(const sim *world, uint32_t slot, vec2 way, float dt)
{
    walker_state *state = &world->crowd->walkers.items[slot].state;
    motion_kind motion = world->crowd->movers.items[slot].motion;
    const vector_column *forwards = &world->actors.forwards;
    way = wanted_direction(world, slot, state, way);
    if (motion == MOTION_COPSE && is_along(forwards->horizontal[slot], way))
        return false;
    vec2 wanted = vec2_unit(way), facing = wanted;
    if (motion != MOTION_GAME && !vec2_is_zero(wanted))
        facing = turned_towards(vec2_unit(forwards->horizontal[slot]), wanted, state->turn_rate * dt);
    if (motion == MOTION_COPSE && vec2_is_zero(wanted))
        return false;
    vec2 *kept = motion == MOTION_COPSE ? &forwards->horizontal[slot] : &state->facing;
    bool changed = kept->x != facing.x || kept->y != facing.y;
    *kept = facing;
    if (changed && motion == MOTION_COPSE)
        forwards->heights[slot] = 0;
    return changed;
}
