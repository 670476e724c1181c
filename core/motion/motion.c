#include "core/motion/motion.h"

#include "core/motion/corridor.h"
#include "core/motion/walking.h"
#include "core/run/agent/events.h"
#include "core/run/spatial/actor_index.h"

enum {
    LONGEST_STEP_MICROS = 51000, /* A longer tick is cut into steps, or walkers would pass through each other. */
    MOST_STEPS = 64,
    WALKER_LEAD = 4, /* How many steps ahead a walker is fetched. */
    DISC_LEAD = 16,  /* Likewise for its place in the grid, while that is filled. */
    NUDGE_RADII = 2, /* The game may move a walker this far without costing it its path and its velocity. */
};

#define LOOK_PERIOD 0.1F /* Seconds between a walker's looks ahead. */
#define NO_CELL UINT32_MAX

/* ---- Before the agents ---- */

void motion_clear_changes(sim *world)
{
    if (world->crowd && world->crowd->movers.count)
        memset(world->crowd->changed.items, 0, world->crowd->movers.count);
}

static bool any_tree_faces(const sim *world)
{
    ARRAY_EACH (entry, world->programs.entries)
        if (entry->agents && entry->compiled->faces)
            return true;
    return false;
}

static void notice_move(sim *world, uint32_t slot)
{
    mover *body = &world->crowd->movers.items[slot];
    walker *own = &world->crowd->walkers.items[slot];
    walker_state *state = &own->state;
    vec2 position = world->actors.positions.horizontal[slot];
    float height = world->actors.positions.heights[slot];
    float slack = NUDGE_RADII * world->actors.bodies[slot].radius;
    if (body->motion == MOTION_STEER)
        slack += 2 * most_of(state->speed, state->move_speed) * (float)world->dt / MICROS_PER_SECOND +
                 world->actors.bodies[slot].half_height;
    if (!(vec2_distance(body->seen, position) <= slack && fabsf(height - body->seen_height) <= slack)) {
        corridor_drop(own);
        state->drive = state->dodge = (vec2){0};
        state->stalled = 0;
        state->verdict = WALK_GOES_ON;
        state->flags &= (uint16_t)~WALKER_ON_LINK;
        body->flags &= (uint8_t)~NEIGHBOUR_SETTLED;
    }
    body->seen = position;
    body->seen_height = height;
    state->floor_height = height - crowd_lift(world, slot);
    walker_lose_footing(own);
    crowd_update_flags(world->crowd, slot);
    crowd_wake(world->crowd, slot);
    world->crowd->changed.items[slot] = true;
    if (state->flags & WALKER_HAS_MOVE)
        crowd_wake_agent(world, slot);
}

void motion_notice_inputs(sim *world)
{
    if (!world->crowd && !any_tree_faces(world))
        return;
    if (!crowd_reach(world)) {
        world->broken = true;
        return;
    }
    const struct crowd *all = world->crowd;
    const vector_column *positions = &world->actors.positions;

    for (uint32_t slot = 0; all->moved_by_copse && world->actors.moved && slot < all->movers.count; slot++) {
        const mover *body = &all->movers.items[slot];
        if (body->motion != MOTION_GAME &&
            (body->seen.x != positions->horizontal[slot].x || body->seen.y != positions->horizontal[slot].y ||
             body->seen_height != positions->heights[slot]))
            notice_move(world, slot);
    }
}

/* ---- After them ---- */

/* The game does not say how fast its actors go, so that is taken from their last move. */
static void watch_game_actor(const sim *world, uint32_t slot)
{
    enum { FASTEST_CM = 5000 }; /* What is faster has been teleported. */
    mover *body = &world->crowd->movers.items[slot];
    vec2 position = world->actors.positions.horizontal[slot];
    vec2 velocity = vec2_scaled(vec2_between(body->seen, position), MICROS_PER_SECOND / (float)world->dt);
    if (vec2_is_zero(velocity) && vec2_is_zero(body->velocity))
        return;
    float fastest = world->def.unit == UNIT_M ? FASTEST_CM / 100.0F : FASTEST_CM;
    body->velocity = body->heading = vec2_dot(velocity, velocity) <= fastest * fastest ? velocity : (vec2){0};
    body->seen = position;
    crowd_wake(world->crowd, slot);
}

/* The actor that it faces may move while the workers run, so its place is read here. */
static void follow_faced_actor(const sim *world, uint32_t slot)
{
    walker_state *state = &world->crowd->walkers.items[slot].state;
    if (actor_is_live(&world->actors, state->faced))
        state->face_target = world->actors.positions.horizontal[state->faced.slot];
}

static void list_awake(const sim *world, bool is_first)
{
    struct crowd *all = world->crowd;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < all->movers.count; slot++) {
        if (is_first && all->moved_by_copse && all->movers.items[slot].motion == MOTION_GAME &&
            !bits_has(world->actors.empty, slot))
            watch_game_actor(world, slot);
        if (!atomic_load_explicit(&all->awake.items[slot], memory_order_relaxed))
            continue;
        atomic_store_explicit(&all->awake.items[slot], false, memory_order_relaxed);
        all->stepping.items[count++] = slot;
        if (all->movers.items[slot].flags & NEIGHBOUR_FACES_ACTOR)
            follow_faced_actor(world, slot);
    }
    all->stepping.count = count;
}

static bool is_obstacle(const actor_table *actors, uint32_t slot)
{
    return actors->bodies[slot].radius > 0 && !bits_has(actors->empty, slot);
}

/* The mean of a sample, which is enough to choose the size of the cells. */
static float usual_radius(const actor_table *actors)
{
    enum { SAMPLE = 256 };
    double sum = 0, count = 0;
    for (uint32_t slot = 0; slot < actors->slots; slot += is_obstacle(actors, slot) ? actors->slots / SAMPLE + 1 : 1) {
        sum += is_obstacle(actors, slot) ? actors->bodies[slot].radius : 0;
        count += is_obstacle(actors, slot);
    }
    return count > 0 ? (float)(sum / count) : 1;
}

static void prefetch_for_disc(const struct crowd *all, uint32_t slot)
{
    grid_prefetch_disc(&all->grid, all->discs.items[slot]);
    prefetch(&all->walkers.items[all->movers.items[slot].flags & NEIGHBOUR_SETTLED ? slot : 0].state.goal);
}

static bool fill_grid(const sim *world)
{
    struct crowd *all = world->crowd;
    const actor_table *actors = &world->actors;
    const vec2 *positions = actors->positions.horizontal;
    if (!grid_begin(&all->grid, actors->count, usual_radius(actors), actors->has_layers_or_patrols))
        return false;
    uint32_t *cells = all->discs.items, slots = actors->slots;
    for (uint32_t slot = 0; slot < slots; slot++)
        cells[slot] = is_obstacle(actors, slot) ? grid_count(&all->grid, positions[slot], actors->bodies[slot].radius,
                                                             actor_layer(world, slot))
                                                : NO_CELL;
    grid_arrange(&all->grid);
    for (uint32_t slot = 0; slot < slots; slot++)
        if (cells[slot] != NO_CELL)
            cells[slot] = grid_place(&all->grid, cells[slot]);
    const disc_columns discs = all->grid.discs;
    for (uint32_t slot = 0; slot < slots; slot++) {
        if (slots - slot > DISC_LEAD && cells[slot + DISC_LEAD] != NO_CELL)
            prefetch_for_disc(all, slot + DISC_LEAD);
        if (cells[slot] == NO_CELL)
            continue;
        const mover *body = &all->movers.items[slot];
        uint32_t disc = cells[slot];
        discs.x[disc] = positions[slot].x;
        discs.y[disc] = positions[slot].y;
        discs.radius[disc] = actors->bodies[slot].radius;
        discs.height[disc] = actors->positions.heights[slot];
        discs.half_height[disc] = actors->bodies[slot].half_height;
        if (discs.layer)
            discs.layer[disc] = actor_layer(world, slot);
        vec2 goal = body->flags & NEIGHBOUR_SETTLED ? all->walkers.items[slot].state.goal : (vec2){0};
        all->grid.neighbours.items[disc] =
            (neighbour){body->velocity, body->heading, goal, slot, body->flags, body->impatience, body->rank};
    }
    return true;
}

static const uint32_t *slots_of_job(const struct crowd *all, uint32_t job, const uint32_t **end)
{
    uint32_t first = job * WALKERS_PER_JOB, left = all->stepping.count - first;
    *end = all->stepping.items + first + (left < WALKERS_PER_JOB ? left : WALKERS_PER_JOB);
    return all->stepping.items + first;
}

static void prefetch_step(const sim *world, uint32_t slot)
{
    const struct crowd *all = world->crowd;
    prefetch_bytes(&all->walkers.items[slot], sizeof(walker));
    if (all->moved_by_copse && all->discs.items[slot] != NO_CELL)
        grid_prefetch(&all->grid, all->discs.items[slot], world->actors.positions.horizontal[slot],
                      actor_layer(world, slot));
}

static void step_job(void *data, uint32_t job, uint32_t worker)
{
    step_setting setting = *(const step_setting *)data;
    const struct crowd *all = setting.world->crowd;
    step_output output = all->outputs.items[job]; /* A copy, since those of other jobs share its cache line. */
    output.to_wake.count = output.crossings.count = 0;
    output.moved = false;
    setting.output = &output;
    setting.worker = worker;
    for (const uint32_t *end, *slot = slots_of_job(all, job, &end); slot < end; slot++) {
        if (end - slot > WALKER_LEAD)
            prefetch_step(setting.world, slot[WALKER_LEAD]);
        walking_step(&setting, *slot);
        crowd_note_change(all, *slot);
    }
    all->outputs.items[job] = output;
}

static void send_crossing(sim *world, const link_crossing *crossing)
{
    agent_address at;
    if (!(world->subscription >> crossing->kind & 1) || !sim_address_of(world, crossing->slot, &at))
        return;
    agent_context agent;
    agent_open(&agent, world, at, 0);
    output_mark_busy(world, at.chunk);
    output_adopt_events(world, at.chunk);
    const walker_state *state = &world->crowd->walkers.items[crossing->slot].state;
    bool in_move = state->flags & WALKER_HAS_MOVE && state->lane_number < agent.program->lane_count &&
                   state_guided_move(agent.state, agent.program, state->lane_number);
    const program_node *node = &agent.nodes[in_move ? agent.lanes[state->lane_number].task : ROOT_NODE];
    uint32_t first = agent.out->count;
    tick_event *event = agent_add_event(&agent, agent.out, crossing->kind, node->handle, crossing->area);
    if (event && in_move)
        event->run = (uint64_t)state->run;
    chunk_claim_events(at.chunk, at.row, first);
}

static void take_output(sim *world, uint32_t job)
{
    const step_output *output = &world->crowd->outputs.items[job];
    world->broken |= output->failed;
    ARRAY_EACH (slot, output->to_wake)
        crowd_wake_agent(world, *slot);
    ARRAY_EACH (crossing, output->crossings)
        send_crossing(world, crossing);
    if (!output->moved)
        return;
    const uint32_t *end, *first = slots_of_job(world->crowd, job, &end);
    for (uint32_t page = *first / ACTORS_PER_PAGE; page <= end[-1] / ACTORS_PER_PAGE; page++)
        actors_note_change(&world->actors, page * ACTORS_PER_PAGE, CHANGED_POSITIONS | CHANGED_FORWARDS);
}

static bool make_room(struct crowd *all)
{
    uint32_t slots = all->movers.count;
    while (all->outputs.count <= slots / WALKERS_PER_JOB)
        if (!ARRAY_PUSH(all->outputs, (step_output){0}))
            return false;
    return ARRAY_RESERVE(all->stepping, slots) && ARRAY_RESERVE(all->discs, slots);
}

/* False if nobody was awake. */
static bool take_step(sim *world, step_setting setting)
{
    struct crowd *all = world->crowd;
    list_awake(world, setting.is_first);
    uint32_t jobs = (all->stepping.count + WALKERS_PER_JOB - 1) / WALKERS_PER_JOB;
    if (!jobs)
        return false;
    world->broken |= all->moved_by_copse && !fill_grid(world);
    if (world->broken)
        return false;
    sim_for_each(world, jobs, step_job, &setting);
    for (uint32_t job = 0; job < jobs; job++)
        take_output(world, job);
    return true;
}

void motion_advance(sim *world)
{
    if (!world->crowd || !world->dt || world->broken)
        return;
    world->broken |= !make_room(world->crowd);
    int64_t steps = (world->dt + LONGEST_STEP_MICROS - 1) / LONGEST_STEP_MICROS;
    steps = steps < MOST_STEPS ? steps : MOST_STEPS;
    float dt = (float)((double)world->dt / MICROS_PER_SECOND / (double)steps);
    uint32_t look_steps = (uint32_t)most_of(least_of(LOOK_PERIOD / dt + 0.5F, MOST_STEPS), 1);
    for (int64_t i = 0; i < steps && !world->broken; i++)
        if (!take_step(world, (step_setting){.world = world, .dt = dt, .look_steps = look_steps, .is_first = !i}))
            return;
}
