#include "core/run/paths/walker_orders.h"

#include "core/motion/corridor.h"
#include "core/run/nodes/facing.h"
#include "core/run/nodes/tasks/move_to.h"

/* Those that come later for the same goal stop at an actor that has settled there. */
static void end_move(const sim *world, uint32_t slot)
{
    walker *own = &world->crowd->walkers.items[slot];
    mover *body = &world->crowd->movers.items[slot];
    walker_state *state = &own->state;
    if (!(state->flags & WALKER_HAS_MOVE))
        return;
    if (state->verdict == WALK_CROWDED_OUT ||
        vec2_distance(body->seen, state->goal) <= state->reach + world->actors.bodies[slot].radius)
        body->flags |= NEIGHBOUR_SETTLED;
    state->flags &= (uint16_t) ~(WALKER_HAS_MOVE | WALKER_CHASES | WALKER_ENDS_SHORT | WALKER_QUEUES);
    state->verdict = WALK_GOES_ON;
    state->stalled = 0;
    state->dodge = (vec2){0};
    state->filter = 0;
    corridor_drop(own);
}

static void follow_move(const agent_context *agent, uint32_t lane_number, const move_state *move)
{
    const sim *world = agent->world;
    uint32_t slot = agent->state->actor.slot;
    walker *own = &world->crowd->walkers.items[slot];
    walker_state *state = &own->state;
    const lane *running = &agent->lanes[lane_number];
    const move_to_params *params = agent->nodes[running->task].params;
    if (state->run != running->value)
        end_move(world, slot);
    world->crowd->movers.items[slot].flags &= (uint8_t)~NEIGHBOUR_SETTLED;
    state->run = running->value;
    state->lane_number = (uint8_t)lane_number;
    state->goal = horizontal_part(move->goal, world->def.up);
    state->move_speed = least_of(length_of(agent, params->speed), (float)LIMIT_MOTION_RATE);
    state->reach = least_of((float)move_reach(agent, params, move), FLT_MAX);
    state->stuck_after = (float)time_of(agent, params->stuck_after) / MICROS_PER_SECOND;
    state->flags &= (uint16_t) ~(WALKER_CHASES | WALKER_ENDS_SHORT);
    state->flags |= (uint16_t)(WALKER_HAS_MOVE | (move->goal_actor.generation ? WALKER_CHASES : 0) |
                               (move->flags & MOVE_PARTIAL ? WALKER_ENDS_SHORT : 0));
    if (move->flags & MOVE_WAITING && state->verdict == WALK_NEEDS_PATH)
        state->verdict = WALK_GOES_ON;
}

/* Of two moves that run in parallel, the walker follows the first. */
static void read_move(const agent_context *agent)
{
    for (uint32_t i = 0; i < agent->program->lane_count; i++) {
        const move_state *move = state_guided_move(agent->state, agent->program, i);
        if (move) {
            follow_move(agent, i, move);
            return;
        }
    }
    end_move(agent->world, agent->state->actor.slot);
}

static void read_face(const agent_context *agent, walker_state *state)
{
    face_target target;
    state->flags &= (uint16_t)~WALKER_FACES;
    state->faced = (actor_ref){0};
    if (!agent->program->faces || !facing_find_order(agent, &target))
        return;
    state->flags |= target.is_direction ? WALKER_FACES_DIRECTION : WALKER_FACES_PLACE;
    state->faced = target.actor;
    if (!target.actor.generation)
        state->face_target = target.vector;
}

/* What the orders are beside the move, which keeps its walker awake by itself. */
static uint32_t standing_orders(const walker_state *state)
{
    return state->flags & (WALKER_FACES | WALKER_PAUSED | WALKER_HAS_MOVE);
}

void orders_read(const sim *world, agent_address at, uint32_t worker)
{
    uint32_t slot = state_of(at)->actor.slot;
    bool walks = crowd_walker(world, slot);
    walker_state *state = &world->crowd->walkers.items[slot].state;
    uint32_t before = standing_orders(state);
    agent_context agent;
    agent_open(&agent, world, at, worker);
    if (walks)
        read_move(&agent);
    read_face(&agent, state);
    state->flags =
        (uint16_t)((state->flags & ~WALKER_PAUSED) | (agent.state->flags & AGENT_PAUSED ? WALKER_PAUSED : 0));
    crowd_update_flags(world->crowd, slot);
    if (standing_orders(state) != before)
        crowd_wake(world->crowd, slot);
    else if (before)
        crowd_note_change(world->crowd, slot);
}

void orders_prefetch(const sim *world, uint32_t slot)
{
    prefetch_bytes(&world->crowd->walkers.items[slot], offsetof(walker, target) + LINE_BYTES);
    prefetch(&world->crowd->movers.items[slot]);
    prefetch(&world->actors.bodies[slot]);
    prefetch(&world->actors.positions.heights[slot]);
    prefetch(&world->actors.forwards.horizontal[slot]);
    prefetch(&world->actors.forwards.heights[slot]);
}

void orders_cancel(const sim *world, uint32_t slot)
{
    end_move(world, slot);
    world->crowd->walkers.items[slot].state.flags &= (uint16_t) ~(WALKER_FACES | WALKER_PAUSED);
    crowd_update_flags(world->crowd, slot);
    crowd_wake(world->crowd, slot);
}

void orders_give_path(sim *world, agent_address at, uint32_t lane_number, const found_path *path)
{
    uint32_t slot = state_of(at)->actor.slot;
    const walker *own = crowd_walker(world, slot);
    if (!own)
        return;
    orders_read(world, at, 0);
    if (path && own->state.lane_number == lane_number)
        world->broken |= !corridor_take(world, slot, path, move_request(world, at, lane_number).filter);
    chunk_wake(at.chunk, at.row); /* It may have failed, or be at the end of a partial path already. */
}
