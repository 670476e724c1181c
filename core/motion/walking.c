#include "core/motion/walking.h"

#include "core/motion/avoidance.h"
#include "core/motion/corridor.h"
#include "core/motion/turning.h"
#include "core/run/spatial/actor_index.h"

/* In radii. */
#define CORNER_LOOK 10.0F /* A jostled walker that is this near to a waypoint tries to head for the next. */
#define HEADWAY 0.5F
/* In seconds without headway. */
#define CROWDED_OUT_AFTER 0.5F
#define LATEST_CROWDED_OUT 1.5F
#define PATIENCE 1.0F
#define IMPATIENCE_GROWS 5.0F

enum { STEPS_BETWEEN_SHORTCUTS = 4, STEPS_BETWEEN_DOUBTS = 8, LEAST_SIZE_CM = 10 };

typedef struct step {
    const step_setting *setting;
    const sim *world;
    walker *own;
    walker_state *state;
    mover *body;
    avoider self; /* Its position is that of its footing. */
    float dt;
    float size; /* Its radius, unless that is tiny. */
} step;

static void wake_agent(const step *run)
{
    step_output *output = run->setting->output;
    output->failed |= !ARRAY_PUSH(output->to_wake, run->self.slot);
}

static void give_verdict(const step *run, walk_verdict verdict)
{
    if (verdict > run->state->verdict)
        run->state->verdict = (uint8_t)verdict;
}

/* ---- The ground ---- */

static bool has_ground(const sim *world)
{
    return world->has_navigation && world->navigation.stand;
}

static path_request request_to(const step *run, vec2 point, float height)
{
    const sim *world = run->world;
    const char *filter = run->state->filter ? sim_text(world, run->state->filter) : NULL;
    return path_request_for(world, run->self.slot, (vec3){0}, vec3_of_parts(point, height, world->def.up), filter);
}

static footing footing_of(const step *run)
{
    return (footing){.point = vec3_of_parts(run->self.position, run->state->floor_height, run->world->def.up),
                     .polygon = run->state->polygon};
}

static void take_footing(step *run, const footing *feet)
{
    run->state->polygon = feet->polygon;
    run->own->around = feet->around;
    if (feet->polygon == FOOTING_NONE)
        return;
    run->self.position = run->own->footing_point = horizontal_part(feet->point, run->world->def.up);
    run->state->floor_height = height_part(feet->point, run->world->def.up);
}

static bool is_in_the_clear(const walker *own, vec2 point)
{
    vec2 offset = vec2_between(own->footing_point, point);
    return clearing_holds(&own->around, offset.x, offset.y);
}

/* An actor that is beside the mesh or over it takes the nearest point. One that is too far away has no footing. */
static void find_footing(step *run)
{
    const sim_navigation *navigation = &run->world->navigation;
    footing feet = {.polygon = FOOTING_NONE};
    run->state->flags |= WALKER_PLACED | WALKER_IN_COMPANY;
    run->state->floor_height = run->self.height - crowd_lift(run->world, run->self.slot);
    if (has_ground(run->world)) {
        path_request request = request_to(run, run->self.position, run->self.height);
        navigation->stand(navigation->context, &request, &feet);
    }
    take_footing(run, &feet);
    crowd_seek_exit(run->world, run->self.slot, run->self.position);
}

/* Without navigation data the ground is open, and rises evenly towards the waypoint. */
static void stride_in_the_open(step *run, vec2 to)
{
    const walker *own = run->own;
    float before = vec2_distance(run->self.position, own->target.point), after = vec2_distance(to, own->target.point);
    float floor = own->target.height - crowd_lift(run->world, run->self.slot);
    if (corridor_is_open(own) && after < before)
        run->state->floor_height += (floor - run->state->floor_height) * (1 - after / before);
    run->self.position = to;
}

static void stride(step *run, vec2 to)
{
    const sim_navigation *navigation = &run->world->navigation;
    if (is_in_the_clear(run->own, to)) {
        run->self.position = to;
    } else if (!has_ground(run->world)) {
        stride_in_the_open(run, to);
    } else if (run->state->polygon != FOOTING_NONE) {
        footing feet = footing_of(run);
        path_request request = request_to(run, to, run->state->floor_height);
        float length = vec2_distance(run->self.position, to);
        run->setting->output->failed |= !navigation->stride(navigation->context, run->setting->worker, &request, &feet);
        take_footing(run, &feet);
        if (vec2_distance(run->self.position, to) > length / 8)
            run->state->flags |= WALKER_SCRAPED;
    }
}

static bool can_walk_to(const step *run, uint32_t index)
{
    const sim_navigation *navigation = &run->world->navigation;
    if (!has_ground(run->world))
        return true;
    footing feet = footing_of(run);
    path_request request =
        request_to(run, run->own->corridor.items[index].point, run->own->corridor.items[index].height);
    return navigation->is_clear(navigation->context, &request, &feet);
}

/* ---- Links ---- */

static void tell_crossing(const step *run, event_kind kind)
{
    step_output *output = run->setting->output;
    output->failed |= !ARRAY_PUSH(output->crossings, (link_crossing){run->self.slot, run->state->link, kind});
}

static void enter_link(step *run)
{
    walker *own = run->own;
    run->state->link = own->target.link;
    corridor_head_for(own, run->state->next + 1);
    run->state->link_end = own->target.point;
    run->state->link_end_height = own->target.height;
    run->state->flags |= WALKER_ON_LINK;
    tell_crossing(run, EVENT_LINK_ENTERED);
}

static void leave_link(step *run)
{
    run->state->flags &= (uint16_t)~WALKER_ON_LINK;
    walker_lose_footing(run->own);
    tell_crossing(run, EVENT_LINK_LEFT);
}

/* Nothing stops a walker on a link, not even the end of its move_to: there is no floor to stand on. */
static void cross_link(step *run)
{
    walker_state *state = run->state;
    vec2 flat = vec2_between(run->self.position, state->link_end);
    float rise = state->link_end_height - state->floor_height, length = sqrtf(vec2_dot(flat, flat) + rise * rise);
    float most = run->self.speed * run->dt;
    state->stalled = 0;
    state->drive = length > 0 ? vec2_scaled(flat, run->self.speed / length) : (vec2){0};
    run->self.position = length > most ? vec2_add_scaled(run->self.position, flat, most / length) : state->link_end;
    state->floor_height = length > most ? state->floor_height + rise * most / length : state->link_end_height;
    bool arrives = run->body->motion == MOTION_COPSE ? length <= most : length <= run->size;
    if (arrives)
        leave_link(run);
}

/* ---- Along the corridor ---- */

static bool is_due(const step *run, uint32_t period)
{
    return run->state->steps % period == 0;
}

static bool is_past_waypoint(const step *run)
{
    const walker *own = run->own;
    vec2 beyond = vec2_between(own->target.point, run->self.position);
    float squared = vec2_dot(beyond, beyond), near = run->size + run->self.speed * run->dt;
    bool passed = vec2_dot(beyond, own->leg) >= 0;
    if (own->target.link)
        return squared < run->size * run->size || (passed && squared < near * near);
    bool jostled = run->state->flags & (WALKER_JOSTLED | WALKER_SCRAPED);
    if (passed && squared < near * near && (!jostled || squared < run->size * run->size / 64))
        return true;
    float look = run->size * CORNER_LOOK;
    bool tries = passed || (jostled && squared < look * look && is_due(run, STEPS_BETWEEN_SHORTCUTS));
    return tries && can_walk_to(run, run->state->next + 1);
}

/* A walker that scrapes along a wall may have been pushed round a corner. */
static void doubt_waypoint(step *run)
{
    uint32_t next = run->state->next;
    if (can_walk_to(run, next))
        return;
    const waypoint *corner = next > 1 ? &run->own->corridor.items[next - 1] : NULL;
    if (corner && !corner->link && vec2_distance(run->self.position, corner->point) < run->size * CORNER_LOOK &&
        can_walk_to(run, next - 1))
        corridor_head_for(run->own, next - 1);
    else
        give_verdict(run, WALK_NEEDS_PATH);
}

static void choose_waypoint(step *run)
{
    if (run->state->flags & WALKER_SCRAPED && is_due(run, STEPS_BETWEEN_DOUBTS))
        doubt_waypoint(run);
    while (!corridor_on_last_leg(run->own) && is_past_waypoint(run)) {
        if (run->own->target.link) {
            enter_link(run);
            return;
        }
        corridor_head_for(run->own, run->state->next + 1);
    }
}

/* It brakes so as to stop where it counts as arrived. A chaser does not, or it would never catch what runs away. */
static void choose_wish(step *run)
{
    const walker_state *state = run->state;
    vec2 way = vec2_between(run->self.position, run->own->target.point);
    float distance = vec2_length(way), rest = distance + run->own->target.rest, speed = run->self.speed;
    float braking = 2 * state->acceleration * most_of(rest - state->reach, run->size / 8);
    if (!(state->flags & WALKER_CHASES) && braking < speed * speed)
        speed = sqrtf(braking);
    /* A step may go a little past a corner, but not past the end, and not far. */
    float longest = corridor_on_last_leg(run->own) ? distance : distance + run->size / 2;
    if (speed * run->dt > longest)
        speed = longest / run->dt;
    run->self.rest = rest;
    run->self.wish = distance > 0 ? vec2_scaled(way, speed / distance) : (vec2){0};
}

/* The move_to judges arrival. This has it look whenever that is possible. */
static void judge_headway(step *run, bool goal_is_taken)
{
    walker_state *state = run->state;
    float rest = run->self.rest;
    state->stalled += run->dt;
    if (rest < state->nearest - least_of(run->size * HEADWAY, run->self.speed * CROWDED_OUT_AFTER / 2)) {
        state->nearest = rest;
        state->stalled = 0;
    }
    bool is_stuck = state->stalled >= state->stuck_after && state->stuck_after > 0;
    /* One that is still far from the goal takes the time to try round the others. */
    if (goal_is_taken &&
        (is_stuck || state->stalled >= least_of(CROWDED_OUT_AFTER + rest / run->self.speed / 2, LATEST_CROWDED_OUT)))
        give_verdict(run, WALK_CROWDED_OUT);
    else if (is_stuck)
        give_verdict(run, WALK_STUCK);
}

static bool may_have_arrived(const step *run)
{
    const walker *own = run->own;
    float reach = run->state->reach * 1.01F + run->size / 8;
    vec2 to_goal = vec2_between(run->self.position, run->state->goal);
    if (vec2_dot(to_goal, to_goal) <= reach * reach)
        return true;
    /* A path may end short of its goal, and may pass near its end before it gets there. */
    return corridor_is_open(own) && run->state->flags & WALKER_ENDS_SHORT &&
           vec2_distance(run->self.position, own->corridor.items[own->corridor.count - 1].point) <= reach;
}

/* ---- The step ---- */

/* It looks ahead only now and then, and keeps to what it saw in between. A dodge that is out of date is dropped. */
static void avoid(step *run, bool walks, surroundings *found)
{
    walker_state *state = run->state;
    uint32_t look_steps = run->body->motion == MOTION_COPSE ? run->setting->look_steps : 1;
    uint32_t since_look = state->steps % (look_steps * state->pace);
    if (walks && !since_look) {
        avoidance_look_ahead(&run->self, (float)look_steps * run->dt, found);
        state->dodge = found->dodge;
        state->queue_speed = found->most_speed;
        state->flags &= (uint16_t) ~(WALKER_QUEUES | WALKER_IN_COMPANY | WALKER_BACKS_AWAY | WALKER_IN_THRONG);
        state->flags |=
            (uint16_t)((found->most_speed < run->self.speed ? WALKER_QUEUES : 0) |
                       (found->has_company ? WALKER_IN_COMPANY : 0) | (found->backs_away ? WALKER_BACKS_AWAY : 0) |
                       (found->is_in_throng ? WALKER_IN_THRONG : 0));
        return;
    }
    if (since_look == 2 * look_steps) {
        state->dodge = (vec2){0};
        state->flags &= (uint16_t)~WALKER_QUEUES;
    }
    if (!walks)
        state->flags |= WALKER_IN_COMPANY; /* It cannot know otherwise when it sets out. */
    if (state->flags & WALKER_IN_COMPANY)
        avoidance_feel(&run->self, found);
}

/* A wall may turn a step towards a neighbour. That step is taken again, only as far as the contacts allow. */
static void stride_among(step *run, const surroundings *found, vec2 velocity)
{
    vec2 start = run->self.position;
    uint32_t polygon = run->state->polygon;
    float floor_height = run->state->floor_height;
    stride(run, vec2_add_scaled(start, velocity, run->dt));
    if (!found->contact_count)
        return;
    vec2 taken = vec2_between(start, run->self.position);
    float share = avoidance_allowed_share(found, vec2_scaled(taken, 1 / run->dt));
    if (share > 0.99F)
        return;
    run->self.position = start;
    run->state->polygon = polygon;
    run->state->floor_height = floor_height;
    run->own->around = (clearing){0};
    stride(run, vec2_add_scaled(start, taken, share));
}

static void walk(step *run, bool walks)
{
    walker_state *state = run->state;
    surroundings found;
    found.push = (vec2){0};
    found.goal_is_taken = false;
    found.contact_count = 0;
    if (walks)
        choose_wish(run);
    if (state->flags & WALKER_LEAVES)
        run->self.wish = vec2_scaled(vec2_unit(vec2_between(run->self.position, state->link_end)), run->self.speed);
    if (run->self.radius > 0)
        avoid(run, walks, &found);
    vec2 wanted = run->self.wish;
    if (walks && !vec2_is_zero(state->dodge))
        wanted = vec2_limited(vec2_add(wanted, state->dodge), vec2_length(wanted));
    if (state->flags & WALKER_QUEUES)
        wanted = vec2_limited(wanted, state->queue_speed);
    vec2 change = vec2_between(state->drive, wanted);
    float most_change = state->acceleration * run->dt;
    state->drive = vec2_dot(change, change) <= most_change * most_change
                       ? wanted
                       : vec2_limited(vec2_add(state->drive, vec2_limited(change, most_change)), run->self.speed);
    vec2 velocity = state->drive;
    if (found.contact_count || !vec2_is_zero(found.push))
        velocity = vec2_limited(avoidance_constrain(&found, vec2_add(velocity, found.push)), run->self.speed);
    state->flags &= (uint16_t) ~(WALKER_JOSTLED | WALKER_SCRAPED);
    if (found.contact_count || !vec2_is_zero(state->dodge))
        state->flags |= WALKER_JOSTLED;
    if (!vec2_is_zero(velocity))
        stride_among(run, &found, velocity);
    if (state->flags & WALKER_LEAVES)
        crowd_seek_exit(run->world, run->self.slot, run->self.position);
    if (walks)
        judge_headway(run, found.goal_is_taken);
}

/* Publishes the step from `start`, and returns whether the pose has changed. */
static bool conclude(step *run, vec2 start, float start_height)
{
    mover *body = run->body;
    walker_state *state = run->state;
    const vector_column *positions = &run->world->actors.positions;
    uint32_t slot = run->self.slot;
    float per_second = 1 / run->dt;
    vec2 velocity = vec2_scaled(vec2_between(start, run->self.position), per_second);
    float climb = (state->floor_height - start_height) * per_second;
    if (!isfinite(velocity.x + velocity.y + climb)) { /* Only positions near the largest float come to this. */
        state->drive = state->dodge = velocity = (vec2){0};
        state->floor_height = start_height;
        run->self.position = start;
        climb = 0;
    }
    bool changed = velocity.x != body->velocity.x || velocity.y != body->velocity.y || climb != state->climb;
    body->velocity = velocity;
    body->heading = run->self.wish;
    body->impatience =
        (uint8_t)(least_of(most_of(state->stalled - PATIENCE, 0) * (1 / IMPATIENCE_GROWS), 1) * MOST_IMPATIENCE);
    if (state->flags & WALKER_BACKS_AWAY && body->impatience) /* It has no need to squeeze past. */
        body->impatience = 1;
    state->climb = climb;
    if (body->motion != MOTION_COPSE)
        return changed;
    float height = state->floor_height + crowd_lift(run->world, slot);
    changed |=
        run->self.position.x != body->seen.x || run->self.position.y != body->seen.y || height != body->seen_height;
    positions->horizontal[slot] = body->seen = run->self.position;
    positions->heights[slot] = body->seen_height = height;
    return changed;
}

static bool step_walker(step *run)
{
    walker_state *state = run->state;
    state->steps++;
    /* The game may have put a steered actor anywhere. */
    if (run->body->motion == MOTION_STEER && state->flags & WALKER_ON_LINK)
        state->floor_height = run->self.height - crowd_lift(run->world, run->self.slot);
    else if (!(state->flags & WALKER_ON_LINK) && (run->body->motion == MOTION_STEER || !(state->flags & WALKER_PLACED)))
        find_footing(run);
    vec2 start = run->self.position;
    float start_height = state->floor_height;
    bool paused = state->flags & WALKER_PAUSED;
    bool walks = !paused && state->flags & WALKER_HAS_MOVE && corridor_is_open(run->own);
    if (walks && !(state->flags & (WALKER_ON_LINK | WALKER_LEAVES)))
        choose_waypoint(run);
    if (paused)
        state->drive = (vec2){0};
    else if (state->flags & WALKER_ON_LINK)
        cross_link(run);
    else
        walk(run, walks);
    if (state->flags & WALKER_HAS_MOVE && !paused && (state->verdict || may_have_arrived(run)))
        wake_agent(run);
    bool changed = conclude(run, start, start_height);
    crowd_update_flags(run->world->crowd, run->self.slot);
    vec2 way = walks || state->flags & (WALKER_ON_LINK | WALKER_LEAVES) ? state->drive : (vec2){0};
    changed |= !paused && turning_step(run->world, run->self.slot, way, run->dt);
    if (changed || walks || !vec2_is_zero(state->drive) || !(state->flags & WALKER_PLACED) ||
        (!paused && state->flags & WALKER_FACES))
        raise_flag(&run->world->crowd->awake.items[run->self.slot]);
    return changed;
}

/* An actor that the game moves pushes others aside, and is told where to look. */
static bool step_game_actor(step *run)
{
    const struct crowd *all = run->world->crowd;
    if (all->moved_by_copse && run->self.radius > 0)
        avoidance_wake_touched(&run->self);
    if (run->state->flags & WALKER_FACES)
        raise_flag(&all->awake.items[run->self.slot]);
    return turning_step(run->world, run->self.slot, (vec2){0}, run->dt);
}

void walking_step(const step_setting *setting, uint32_t slot)
{
    const sim *world = setting->world;
    const struct crowd *all = world->crowd;
    walker *own = &all->walkers.items[slot];
    mover *body = &all->movers.items[slot];
    const actor_body *size = &world->actors.bodies[slot];
    if (body->motion != MOTION_COPSE && !setting->is_first) {
        raise_flag(&all->awake.items[slot]);
        return;
    }
    /* The game moves a steered actor once in a tick, however long that is. */
    float dt = body->motion == MOTION_COPSE ? setting->dt : (float)world->dt / MICROS_PER_SECOND;
    bool has_own_speed = own->state.flags & WALKER_HAS_MOVE && own->state.move_speed > 0;
    step run = {setting,
                world,
                own,
                &own->state,
                body,
                {.all = all,
                 .body = body,
                 .state = &own->state,
                 .slot = slot,
                 .layer = actor_layer(world, slot),
                 .position = world->actors.positions.horizontal[slot],
                 .height = world->actors.positions.heights[slot],
                 .radius = size->radius,
                 .half_height = size->half_height,
                 .speed = has_own_speed ? own->state.move_speed : own->state.speed,
                 .period = dt},
                dt,
                most_of(size->radius, world->def.unit == UNIT_M ? LEAST_SIZE_CM / 100.0F : LEAST_SIZE_CM)};
    if (body->motion == MOTION_GAME ? step_game_actor(&run) : step_walker(&run)) {
        all->changed.items[slot] = true;
        setting->output->moved |= body->motion == MOTION_COPSE;
    }
}
