#include "core/run/paths/replan.h"

#include "core/motion/crowd.h"
#include "core/run/nodes/tasks/move_to.h"
#include "core/run/work/work_queue.h"

static bool concerns(const sim *world, agent_address at, uint32_t lane_number, area_change change)
{
    const move_state *move = state_move(state_of(at), program_at(world, at), lane_number);
    if (!(move->flags & MOVE_KNOWS_AREAS) || move->areas & change.closed)
        return true;
    if (!change.opened)
        return false;
    path_request rest = move_request(world, at, lane_number);
    rest.to = move->end;
    /* A path that stops short of its goal may come nearer by any way, however long. */
    float detour = move->flags & MOVE_PARTIAL ? INFINITY : move->detour;
    return world->navigation.may_shorten(world->navigation.context, &rest, change.opened, detour);
}

/* Without `change`, all agents. Those that wait for a path need nothing: theirs will be searched on the new state. */
static void replan(sim *world, const area_change *change)
{
    /* They ask in the tick that is under way or next, as if the agents had done it. */
    uint64_t tick = world->tick + !world->in_tick;
    for (agent_walk walk = {0}; sim_next_agent(world, &walk);) {
        const struct program *program = program_at(world, walk.at);
        for (uint32_t i = 0; i < program->lane_count; i++) {
            move_state *move = state_guided_move(state_of(walk.at), program, i);
            if (!move || !(move->flags & MOVE_HAS_PATH) || (change && !concerns(world, walk.at, i, *change)))
                continue;
            move_ask(world, state_of(walk.at)->actor.slot, move, move->goal, tick);
            walk.at.chunk->changed = true;
            work_enqueue(world, move_ticket(walk.at, move, i));
        }
    }
}

void paths_replan_all(sim *world)
{
    replan(world, NULL);
}

void sim_change_areas(sim *world, area_change change)
{
    if (!world->has_navigation || !(change.closed || change.opened))
        return;
    crowd_notice_areas(world);
    replan(world, &change);
}
