#include "core/motion/avoidance.h"

#include "core/base/hash.h"
#include "core/base/hints.h"

/* In radii of the walker. */
#define LEAST_LOOK 8.0F
#define MOST_LOOK 16.0F
#define CONTACT_LOOK 1.5F
#define LEAST_QUEUE_SPEED 0.55F /* Per second. With more, a queue would pack itself too tightly to part. */
#define THRONG_SPEED 9.0F       /* Per second. Runners would wedge themselves in. */
/* In sums of two radii. */
#define PASSING_ROOM 1.3F
#define NEARLY_TOUCH 1.05F
#define TOUCH 0.98F        /* Nearer than this they push each other. */
#define AT_EASE 0.99F      /* The push aims a little further, so that it comes to an end. */
#define CORE 0.85F         /* They come no nearer than this, */
#define SQUEEZED_CORE 0.6F /* unless they have long been in each other's way. */
#define INSIDE 0.5F
#define GOAL_RANGE 2.0F /* It has reached an actor that takes its goal. */
#define RETREAT_RANGE 1.4F
#define LANE_WIDTH 1.15F /* To each side of a walker's line. */
#define ABREAST 0.25F    /* With less of a lead than this, neither of two is ahead. */
/* In seconds. */
#define LOOK_AHEAD 0.6F
#define HORIZON 2.0F
#define PUSH_TIME 0.2F /* In which a push would undo an overlap. */
#define FOLLOWING_TIME 0.2F

/* A walker's share of a dodge. That with an oncoming one is over a half, since each sees the other's only a step later.
 */
#define SHARED_EFFORT 0.7F
#define OVERTAKING_EFFORT 0.5F
#define RANK_EFFORT 0.5F
/* As shares of its speed. */
#define LANE_EFFORT 0.5F /* For each oncoming walker after the first, up to MOST_ONCOMING. */
#define SURPRISE 0.5F    /* Two may close in this much faster than they did at the last look. */
#define RETREAT_SPEED 0.6F

enum { MOST_ONCOMING = 4, SQUEEZING_IMPATIENCE = MOST_IMPATIENCE / 6, MOST_WITH_RETREAT = 4 };

typedef struct encounter {
    const neighbour *other;
    vec2 offset; /* From the walker to the other. */
    float distance, radii;
    bool at_goal; /* The other takes the walker's goal. */
} encounter;

/* In a crowd the CPU cannot foresee which neighbours matter, and a wrong guess costs more than the arithmetic. So one
 * pass without branches sorts them into lists, which are then worked through. */
typedef struct shortlist {
    uint32_t count;
    const encounter *items[MOST_NEIGHBOURS];
} shortlist;

static void add_if(shortlist *list, const encounter *met, bool belongs)
{
    list->items[list->count] = met;
    list->count += belongs;
}

/* Unlike &&, this does not branch. */
static bool both(bool a, bool b)
{
    return a & b;
}

typedef struct survey {
    const avoider *self;
    surroundings *found;
    vec2 way;          /* The direction of the walker's wish. */
    uint32_t oncoming; /* Walkers in its lane. */
    bool may_retreat;  /* In a throng there is no room to. */
    vec2 retreat;      /* The velocity at which it backs away, or zero. */
} survey;

static ALWAYS_INLINE bool find_near(const avoider *self, float range, float least_range, near_list *near)
{
    disc_probe probe = {self->position, range, self->height, self->half_height, self->all->discs.items[self->slot],
                        self->layer};
    return grid_find_near(&self->all->grid, self->all->kernels, &probe, least_range, near);
}

static ALWAYS_INLINE encounter meet(const avoider *self, uint32_t index)
{
    const neighbour_grid *grid = &self->all->grid;
    const neighbour *other = &grid->neighbours.items[index];
    vec2 offset = {grid->discs.x[index] - self->position.x, grid->discs.y[index] - self->position.y};
    return (encounter){other, offset, vec2_length(offset), self->radius + grid->discs.radius[index], false};
}

/* Two that are on the same point draw a direction from the difference of their slots, and get opposite ones. */
static vec2 direction_to(const avoider *self, const encounter *met)
{
    if (met->distance > met->radii / 1024)
        return vec2_scaled(met->offset, 1 / met->distance);
    uint32_t own = self->slot, other = met->other->slot;
    uint64_t draw = hash_mix(own < other ? other - own : own - other);
    vec2 direction = vec2_unit((vec2){(float)(draw & UINT16_MAX) - 32767.5F, (float)(draw >> 48) - 32767.5F});
    return vec2_scaled(direction, own < other ? 1 : -1);
}

static bool stands_at_goal(const avoider *self, const encounter *met)
{
    const neighbour *other = met->other;
    vec2 goal = self->state->goal;
    /* A goal behind a wall is not the one that the other stands at. */
    if (self->rest > 1.5F * vec2_distance(self->position, goal) + met->radii)
        return false;
    if (other->flags & NEIGHBOUR_SETTLED && vec2_distance(other->goal, goal) < met->radii)
        return true;
    return vec2_is_zero(other->velocity) && vec2_distance(vec2_add(self->position, met->offset), goal) < met->radii;
}

/* Whether the other stands on the walker's goal, or has come as near to it as it could. A generous test without
 * branches rules out nearly all. */
static ALWAYS_INLINE bool takes_goal(const avoider *self, const encounter *met)
{
    vec2 goal = self->state->goal, to_its_goal = vec2_between(met->other->goal, goal);
    vec2 to_it = vec2_between(vec2_add(self->position, met->offset), goal);
    bool is_near = least_of(vec2_dot(to_its_goal, to_its_goal), vec2_dot(to_it, to_it)) <= 2 * met->radii * met->radii;
    return both(is_near, self->body->flags & ~met->other->flags & NEIGHBOUR_WALKS) && stands_at_goal(self, met);
}

/* Those that queue behind each other keep their distance however long it takes. Those that block each other slowly
 * squeeze past, so that no jam lasts. */
static float core_of(const avoider *self, const encounter *met)
{
    const neighbour *other = met->other;
    uint32_t impatience = other->impatience > self->body->impatience ? other->impatience : self->body->impatience;
    if (impatience <= SQUEEZING_IMPATIENCE || vec2_dot(self->body->heading, other->heading) > 0)
        return CORE;
    return CORE - (CORE - SQUEEZED_CORE) * (float)(impatience - SQUEEZING_IMPATIENCE) /
                      (MOST_IMPATIENCE - SQUEEZING_IMPATIENCE);
}

/* A standing actor steps out of a walker's line, or it would be pushed along in front of it. */
static vec2 step_aside(const avoider *self, const encounter *met, vec2 normal)
{
    vec2 heading = met->other->heading;
    if (self->body->flags & NEIGHBOUR_WALKS || vec2_dot(heading, normal) >= 0)
        return (vec2){0};
    return vec2_scaled((vec2){-heading.y, heading.x}, vec2_cross(heading, normal) > 0 ? -0.5F : 0.5F);
}

static void touch(const avoider *self, const encounter *met, surroundings *found)
{
    const neighbour *other = met->other;
    vec2 normal = direction_to(self, met);
    float core = other->flags & NEIGHBOUR_GIVES_WAY && !met->at_goal ? core_of(self, met) : 1;
    float gap = met->distance - met->radii * core, receding = most_of(vec2_dot(other->velocity, normal), 0);
    float share = other->flags & NEIGHBOUR_GIVES_WAY ? 0.5F : 1;
    /* Those that were put inside each other must be free to part in any direction. */
    if (met->distance > met->radii * INSIDE)
        found->contacts[found->contact_count++] =
            (contact){normal, most_of(gap * share / self->period + receding / 2, 0)};
    /* One that woke only when touched would be a step late, and a walker could bounce off it for ever. */
    float waking = vec2_is_zero(self->body->velocity) ? TOUCH : NEARLY_TOUCH;
    if (met->distance < met->radii * waking && other->flags & NEIGHBOUR_GIVES_WAY && !(other->flags & NEIGHBOUR_WALKS))
        crowd_wake(self->all, other->slot);
    if (met->distance >= met->radii * TOUCH)
        return;
    float overlap = met->radii * AT_EASE - met->distance;
    float within_core = most_of(-gap, 0); /* As after a spawn: that is undone at once. */
    float push = overlap / (most_of(PUSH_TIME, 3 * self->period) * share) + within_core * share / self->period;
    found->push = vec2_add_scaled(found->push, normal, -push);
    found->push = vec2_add(found->push, step_aside(self, met, normal));
}

static bool is_in_lane(const survey *run, const encounter *met)
{
    return both(vec2_dot(met->offset, run->way) > 0,
                fabsf(vec2_cross(run->way, met->offset)) < met->radii * LANE_WIDTH);
}

/* A walker keeps its distance from the one that it follows. Otherwise a queue would press on its head, and leave no
 * room to pass. Of two that converge, the one that is further behind waits. */
static void follow(survey *run, const encounter *met)
{
    const mover *body = run->self->body;
    vec2 onward = vec2_add(body->heading, met->other->heading);
    float lead = vec2_dot(met->offset, onward), abreast = met->radii * ABREAST;
    bool rank_decides = body->rank != met->other->rank && lead * lead < abreast * abreast * vec2_dot(onward, onward);
    if (rank_decides ? body->rank > met->other->rank : lead <= 0)
        return;
    float speed = most_of(vec2_dot(met->other->velocity, run->way), 0) + (met->distance - met->radii) / FOLLOWING_TIME;
    run->found->most_speed = least_of(run->found->most_speed, most_of(speed, run->self->radius * LEAST_QUEUE_SPEED));
}

static bool goes_along(const avoider *self, const neighbour *other)
{
    return vec2_dot(self->wish, other->heading) > 0;
}

static float share_of_dodge(const avoider *self, const neighbour *other)
{
    /* With equal shares, the dodges of a walker between two that close in on it would cancel out. */
    static const float shares[] = {1, SHARED_EFFORT, OVERTAKING_EFFORT - RANK_EFFORT, OVERTAKING_EFFORT + RANK_EFFORT};
    bool shared = both(other->flags & NEIGHBOUR_GIVES_WAY, other->flags & NEIGHBOUR_WALKS);
    bool overtakes = both(shared, goes_along(self, other));
    return shares[shared + overtakes + both(overtakes, self->body->rank < other->rank)];
}

/* Where two cannot pass, the one of lower rank backs away in front of the other until there is room. */
static bool must_back_away(const avoider *self, const encounter *met)
{
    const neighbour *other = met->other;
    bool is_lower = self->body->rank != other->rank ? self->body->rank < other->rank : self->slot < other->slot;
    return self->body->impatience && is_lower && met->distance < met->radii * RETREAT_RANGE;
}

/* It also presses to the side, and so leaves the other's line as soon as the walls allow. */
static vec2 way_of_retreat(const avoider *self, const encounter *met)
{
    vec2 normal = direction_to(self, met), heading = vec2_unit(met->other->heading);
    vec2 aside = vec2_scaled((vec2){-heading.y, heading.x}, vec2_cross(heading, normal) > 0 ? -1 : 1);
    return vec2_scaled(vec2_between(normal, aside), self->speed * RETREAT_SPEED);
}

static void share_lane(survey *run, const encounter *met)
{
    if (goes_along(run->self, met->other))
        follow(run, met);
    else if (run->may_retreat && must_back_away(run->self, met))
        run->retreat = way_of_retreat(run->self, met);
    else
        run->oncoming++;
}

/* Whether the walker closes in on the other, unless that stands beyond the end of its corridor. */
static bool lies_ahead(const avoider *self, const encounter *met)
{
    vec2 velocity = met->other->velocity;
    bool is_beyond = both(both(velocity.x == 0, velocity.y == 0), met->distance - met->radii > self->rest);
    return both(vec2_dot(vec2_between(velocity, self->wish), met->offset) > 0, !is_beyond);
}

static vec2 dodge_all(const avoider *self, const shortlist *ahead)
{
    vec2 dodge = {0};
    for (uint32_t first = 0; first < ahead->count; first += KERNEL_WIDTH) {
        uint32_t count = ahead->count - first < KERNEL_WIDTH ? ahead->count - first : KERNEL_WIDTH;
        encounter_block block;
        for (int i = 0; i < KERNEL_WIDTH; i++)
            block.x[i] = block.y[i] = block.closing_x[i] = block.closing_y[i] = block.room[i] = block.share[i] = 0;
        for (uint32_t i = 0; i < count; i++) {
            const encounter *met = ahead->items[first + i];
            vec2 closing = vec2_between(met->other->velocity, self->wish);
            block.x[i] = met->offset.x;
            block.y[i] = met->offset.y;
            block.closing_x[i] = closing.x;
            block.closing_y[i] = closing.y;
            block.room[i] = met->radii * PASSING_ROOM;
            block.share[i] = share_of_dodge(self, met->other);
        }
        self->all->kernels->dodge(&block, count, HORIZON);
        for (uint32_t i = 0; i < count; i++)
            dodge = vec2_add(dodge, (vec2){block.dodge_x[i], block.dodge_y[i]});
    }
    return dodge;
}

/* Beyond this gap between their edges, two cannot meet within the step. */
static float contact_gap(const avoider *self)
{
    return 2 * self->speed * self->period;
}

static bool is_in_reach(const avoider *self, const encounter *met)
{
    return met->distance < met->radii + contact_gap(self);
}

void avoidance_feel(const avoider *self, surroundings *found)
{
    near_list near;
    find_near(self, self->radius + contact_gap(self), self->radius, &near);
    for (uint32_t i = 0; i < near.count; i++) {
        encounter met = meet(self, near.items[i]);
        met.at_goal = takes_goal(self, &met);
        if (is_in_reach(self, &met))
            touch(self, &met, found);
    }
}

static void survey_neighbours(survey *run, const near_list *near, float seconds)
{
    const avoider *self = run->self;
    encounter all[MOST_NEIGHBOURS];
    shortlist in_reach, in_lane, ahead;
    in_reach.count = in_lane.count = ahead.count = 0;
    bool goal_is_taken = false, has_company = false;
    for (uint32_t i = 0; i < near->count; i++) {
        encounter met = meet(self, near->items[i]);
        met.at_goal = takes_goal(self, &met);
        /* Field by field: a copy of the whole would wait until its parts have reached the cache. */
        all[i].other = met.other;
        all[i].offset = met.offset;
        all[i].distance = met.distance;
        all[i].radii = met.radii;
        all[i].at_goal = met.at_goal;
        goal_is_taken |= both(met.at_goal, met.distance < met.radii * GOAL_RANGE);
        float closing = vec2_dot(vec2_between(met.other->velocity, self->body->velocity), met.offset);
        float reach = (closing + fabsf(closing)) / 2 + met.distance * self->speed * SURPRISE;
        has_company |= (met.distance - met.radii) * met.distance <= reach * seconds;
        /* It walks round the outer ones of those at its goal, or they would form a line. */
        bool avoids = !both(met.at_goal, self->rest <= met.radii * GOAL_RANGE);
        add_if(&in_reach, &all[i], is_in_reach(self, &met));
        add_if(&in_lane, &all[i], both(met.other->flags & NEIGHBOUR_WALKS, is_in_lane(run, &met)));
        add_if(&ahead, &all[i], both(avoids, lies_ahead(self, &met)));
    }
    run->found->goal_is_taken = goal_is_taken;
    run->found->has_company = has_company;
    for (uint32_t i = 0; i < in_reach.count; i++)
        touch(self, in_reach.items[i], run->found);
    for (uint32_t i = 0; i < in_lane.count; i++)
        share_lane(run, in_lane.items[i]);
    run->found->dodge = dodge_all(self, &ahead);
}

void avoidance_look_ahead(const avoider *self, float seconds, surroundings *found)
{
    float look = least_of(most_of(self->speed * LOOK_AHEAD, self->radius * LEAST_LOOK), self->radius * MOST_LOOK);
    near_list near;
    bool was_in_throng = self->state->flags & WALKER_IN_THRONG;
    found->is_in_throng = find_near(self, was_in_throng ? look / 2 : look, self->radius * CONTACT_LOOK, &near) ||
                          (was_in_throng && near.count > MOST_NEIGHBOURS / 3);
    found->dodge = (vec2){0};
    found->most_speed = self->speed;
    found->has_company = found->backs_away = false;
    if (!near.count)
        return;
    survey run = {self, found, vec2_unit(self->wish), .may_retreat = near.count <= MOST_WITH_RETREAT && !was_in_throng};
    survey_neighbours(&run, &near, seconds);
    if (found->is_in_throng)
        found->most_speed = least_of(found->most_speed, self->radius * THRONG_SPEED);
    /* Everybody keeps to the same side of an oncoming crowd, so that two crowds form two lanes. */
    if (run.oncoming > 1)
        found->dodge = vec2_add_scaled(found->dodge, (vec2){self->wish.y, -self->wish.x},
                                       LANE_EFFORT * (least_of((float)run.oncoming, MOST_ONCOMING) - 1));
    found->backs_away = !vec2_is_zero(run.retreat);
    found->dodge = !found->backs_away ? vec2_limited(found->dodge, vec2_length(self->wish))
                                      : vec2_between(self->wish, run.retreat);
}

/* No limit is negative, so slowing down always keeps to them. The slack is for rounding; in a throng there is more,
 * which lets a wedged walker inch on. */
float avoidance_allowed_share(const surroundings *found, vec2 velocity)
{
    float slack = vec2_length(velocity) / (found->contact_count > 1 ? 64.0F : 1024.0F), share = 1;
    for (const contact *each = found->contacts; each < found->contacts + found->contact_count; each++) {
        float towards = vec2_dot(velocity, each->normal);
        if (towards * share > each->limit + slack)
            share = (each->limit + slack) / towards;
    }
    return share;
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
    return vec2_scaled(velocity, avoidance_allowed_share(found, velocity)); /* It is wedged. */
}

void avoidance_wake_touched(const avoider *self)
{
    near_list near;
    find_near(self, self->radius, self->radius, &near);
    for (uint32_t i = 0; i < near.count; i++) {
        const neighbour *other = &self->all->grid.neighbours.items[near.items[i]];
        if (other->flags & NEIGHBOUR_GIVES_WAY)
            crowd_wake(self->all, other->slot);
    }
}
