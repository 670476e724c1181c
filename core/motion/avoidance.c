#include "core/motion/avoidance.h"

#include "core/base/hash.h"

/* In radii of the walker. */
#define LEAST_LOOK 8.0F
#define MOST_LOOK 16.0F
#define CONTACT_LOOK 1.5F
/* In sums of two radii. */
#define PASSING_ROOM 1.3F
#define TOUCH 0.98F        /* Nearer than this they push each other. */
#define CORE 0.82F         /* They come no nearer than this, */
#define SQUEEZED_CORE 0.6F /* unless they have long been in each other's way. */
#define CONTACT_RANGE 2.0F
#define LANE_WIDTH 1.15F /* To each side of a walker's line. */
/* In seconds. */
#define LOOK_AHEAD 0.6F
#define HORIZON 2.0F
#define PUSH_TIME 0.2F /* In which a push would undo an overlap. */
#define FOLLOWING_TIME 0.1F

/* A walker's share of a dodge. That with an oncoming one is over a half, since each sees the other's only a step later.
 */
#define SHARED_EFFORT 0.7F
#define OVERTAKING_EFFORT 0.5F
/* As shares of its speed. */
#define LANE_EFFORT 0.5F /* For each oncoming walker after the first, up to MOST_ONCOMING. */
#define LEAST_QUEUE_SPEED 0.08F

enum { MOST_ONCOMING = 4 };

typedef struct encounter {
    const neighbour *other;
    vec2 offset; /* From the walker to the other. */
    float distance, radii;
} encounter;

typedef struct survey {
    const avoider *self;
    surroundings *found;
    encounter_block block;
    uint32_t count;
    vec2 way; /* The direction of the walker's wish. */
    uint32_t oncoming;
} survey;

static bool meet(const avoider *self, uint32_t index, encounter *met)
{
    const neighbour_grid *grid = &self->all->grid;
    const neighbour *other = &grid->neighbours.items[index];
    if (other->slot == self->slot || fabsf(other->height - self->height) > other->half_height + self->half_height)
        return false;
    vec2 offset = {grid->discs.x[index] - self->position.x, grid->discs.y[index] - self->position.y};
    *met = (encounter){other, offset, vec2_length(offset), self->radius + grid->discs.radius[index]};
    return true;
}

/* Two that are on the same point draw a direction from their slots, and get opposite ones. */
static vec2 direction_to(const avoider *self, const encounter *met)
{
    if (met->distance > met->radii / 1024)
        return vec2_scaled(met->offset, 1 / met->distance);
    uint32_t own = self->slot, other = met->other->slot;
    uint64_t draw = hash_mix(own < other ? (uint64_t)own << 32 | other : (uint64_t)other << 32 | own);
    vec2 direction = vec2_unit((vec2){(float)(draw & UINT16_MAX) - 32767.5F, (float)(draw >> 48) - 32767.5F});
    return vec2_scaled(direction, own < other ? 1 : -1);
}

/* Whether the other stands on the walker's goal, or has come as near to it as it could. */
static bool takes_goal(const avoider *self, const encounter *met)
{
    const neighbour *other = met->other;
    if (!(self->body->flags & NEIGHBOUR_WALKS) || other->flags & NEIGHBOUR_WALKS)
        return false;
    vec2 goal = self->state->goal;
    /* A goal behind a wall is not the one that the other stands at. */
    if (self->rest > 1.5F * vec2_distance(self->position, goal) + met->radii)
        return false;
    if (other->flags & NEIGHBOUR_SETTLED &&
        vec2_distance(self->all->walkers.items[other->slot].state.goal, goal) < met->radii)
        return true;
    return vec2_is_zero(other->velocity) && vec2_distance(vec2_add(self->position, met->offset), goal) < met->radii;
}

/* Those that queue behind each other keep their distance however long it takes. Those that block each other slowly
 * squeeze past, so that no jam lasts. */
static float core_of(const avoider *self, const encounter *met)
{
    const neighbour *other = met->other;
    uint32_t impatience = other->impatience > self->body->impatience ? other->impatience : self->body->impatience;
    if (!impatience || vec2_dot(self->body->heading, other->heading) > 0)
        return CORE;
    return CORE - (CORE - SQUEEZED_CORE) * (float)impatience / MOST_IMPATIENCE;
}

/* A standing actor steps out of a walker's line, or it would be pushed along in front of it. */
static vec2 step_aside(const avoider *self, const encounter *met, vec2 normal)
{
    vec2 heading = met->other->heading;
    if (self->body->flags & NEIGHBOUR_WALKS || vec2_dot(heading, normal) >= 0)
        return (vec2){0};
    return vec2_scaled((vec2){-heading.y, heading.x}, vec2_cross(heading, normal) > 0 ? -0.5F : 0.5F);
}

static void touch(const avoider *self, const encounter *met, bool yields, surroundings *found)
{
    const neighbour *other = met->other;
    vec2 normal = direction_to(self, met);
    float core = yields ? core_of(self, met) : 1;
    float gap = most_of(met->distance - met->radii * core, 0), receding = most_of(vec2_dot(other->velocity, normal), 0);
    float share = other->flags & NEIGHBOUR_GIVES_WAY ? 0.5F : 1;
    found->contacts[found->contact_count++] = (contact){normal, gap * share / self->period + receding / 2};
    if (met->distance >= met->radii * TOUCH)
        return;
    float overlap = met->radii - met->distance;
    float within_core = most_of(met->radii * core - met->distance, 0); /* As after a spawn: that is undone at once. */
    float push = overlap / (most_of(PUSH_TIME, 3 * self->period) * share) + within_core * share / self->period;
    found->push = vec2_add_scaled(found->push, normal, -push);
    found->push = vec2_add(found->push, step_aside(self, met, normal));
    if (other->flags & NEIGHBOUR_GIVES_WAY && !(other->flags & NEIGHBOUR_WALKS))
        crowd_wake(self->all, other->slot);
}

static void dodge_block(survey *run)
{
    encounter_block *block = &run->block;
    for (uint32_t i = run->count; i < KERNEL_WIDTH && run->count > 2; i++)
        block->x[i] = block->y[i] = block->closing_x[i] = block->closing_y[i] = block->room[i] = block->share[i] = 0;
    (run->count > 2 ? run->self->all->kernels : &scalar_motion_kernels)->dodge(block, run->count, HORIZON);
    for (uint32_t i = 0; i < run->count; i++)
        run->found->dodge = vec2_add(run->found->dodge, (vec2){block->dodge_x[i], block->dodge_y[i]});
    run->count = 0;
}

static bool is_in_lane(const survey *run, const encounter *met)
{
    return vec2_dot(met->offset, run->way) > 0 && fabsf(vec2_cross(run->way, met->offset)) < met->radii * LANE_WIDTH;
}

/* A walker keeps its distance from the one that it follows. Otherwise a queue would press on its head, and leave no
 * room to pass. Of two that converge, the one that is further behind waits. */
static void follow(survey *run, const encounter *met)
{
    if (vec2_dot(met->offset, vec2_add(run->self->body->heading, met->other->heading)) <= 0)
        return;
    float speed = most_of(vec2_dot(met->other->velocity, run->way), 0) + (met->distance - met->radii) / FOLLOWING_TIME;
    run->found->most_speed = least_of(run->found->most_speed, most_of(speed, run->self->speed * LEAST_QUEUE_SPEED));
}

static float share_of_dodge(const neighbour *other, bool goes_along)
{
    if (!(other->flags & NEIGHBOUR_GIVES_WAY && other->flags & NEIGHBOUR_WALKS))
        return 1;
    return goes_along ? OVERTAKING_EFFORT : SHARED_EFFORT;
}

/* Notes an encounter that lies ahead, unless the walker's corridor ends before it. */
static void foresee(survey *run, const encounter *met)
{
    const avoider *self = run->self;
    const neighbour *other = met->other;
    bool goes_along = vec2_dot(self->wish, other->heading) > 0;
    if (other->flags & NEIGHBOUR_WALKS && is_in_lane(run, met)) {
        if (goes_along)
            follow(run, met);
        else
            run->oncoming++;
    }
    vec2 closing = vec2_between(other->velocity, self->wish);
    if (vec2_dot(closing, met->offset) <= 0 ||
        (vec2_is_zero(other->velocity) && met->distance - met->radii > self->rest))
        return;
    encounter_block *block = &run->block;
    uint32_t i = run->count++;
    block->x[i] = met->offset.x;
    block->y[i] = met->offset.y;
    block->closing_x[i] = closing.x;
    block->closing_y[i] = closing.y;
    block->room[i] = met->radii * PASSING_ROOM;
    block->share[i] = share_of_dodge(other, goes_along);
    if (run->count == KERNEL_WIDTH)
        dodge_block(run);
}

void avoidance_survey(const avoider *self, surroundings *found)
{
    bool walks = self->body->flags & NEIGHBOUR_WALKS;
    float least = self->radius * CONTACT_LOOK, stride = 2 * self->speed * self->period;
    float look = least_of(most_of(self->speed * LOOK_AHEAD, self->radius * LEAST_LOOK), self->radius * MOST_LOOK);
    near_list near;
    grid_find_near(&self->all->grid, self->all->kernels, self->position, walks ? look : 2 * least, least, &near);
    survey run;
    run.self = self;
    run.found = found;
    run.count = run.oncoming = 0;
    run.way = near.count > 1 ? vec2_unit(self->wish) : (vec2){0};
    for (uint32_t i = 0; i < near.count; i++) {
        encounter met;
        if (!meet(self, near.items[i], &met))
            continue;
        bool at_goal = takes_goal(self, &met);
        if (met.distance < most_of(met.radii * CONTACT_RANGE, met.radii + stride))
            touch(self, &met, met.other->flags & NEIGHBOUR_GIVES_WAY && !at_goal, found);
        found->goal_is_taken |= at_goal && met.distance < met.radii * CONTACT_RANGE;
        if (walks && !at_goal)
            foresee(&run, &met);
    }
    if (run.count)
        dodge_block(&run);
    /* Everybody keeps to the same side of an oncoming crowd, so that two crowds form two lanes. */
    if (run.oncoming > 1)
        found->dodge = vec2_add_scaled(found->dodge, (vec2){self->wish.y, -self->wish.x},
                                       LANE_EFFORT * (least_of((float)run.oncoming, MOST_ONCOMING) - 1));
}

vec2 avoidance_constrain(const surroundings *found, vec2 velocity)
{
    enum { ROUNDS = 3 };
    const contact *end = found->contacts + found->contact_count;
    for (int round = 0; round < ROUNDS; round++) {
        bool kept = true;
        for (const contact *each = found->contacts; each < end; each++) {
            float excess = vec2_dot(velocity, each->normal) - each->limit;
            if (excess > 0) {
                velocity = vec2_add_scaled(velocity, each->normal, -excess);
                kept = false;
            }
        }
        if (kept)
            return velocity;
    }
    /* It is wedged. No limit is negative, so slowing down always keeps to them, but for rounding. */
    float slack = vec2_length(velocity) / 64;
    for (const contact *each = found->contacts; each < end; each++) {
        float towards = vec2_dot(velocity, each->normal);
        if (towards > each->limit + slack)
            velocity = vec2_scaled(velocity, (each->limit + slack) / towards);
    }
    return velocity;
}

void avoidance_wake_touched(const avoider *self)
{
    near_list near;
    grid_find_near(&self->all->grid, self->all->kernels, self->position, self->radius, self->radius, &near);
    encounter met;
    for (uint32_t i = 0; i < near.count; i++)
        if (meet(self, near.items[i], &met) && met.other->flags & NEIGHBOUR_GIVES_WAY)
            crowd_wake(self->all, met.other->slot);
}
