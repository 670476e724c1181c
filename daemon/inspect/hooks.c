#include "daemon/inspect/hooks.h"

#include "daemon/inspect/frame.h"
#include "daemon/inspect/list.h"
#include "daemon/inspect/search.h"
#include "daemon/inspect/senses.h"
#include "daemon/inspect/show.h"
#include "daemon/inspect/survey.h"
#include "daemon/inspect/watch.h"

const world_operation inspect_operations[] = {
    {"agent.list", LOOKS_BACK, agent_list},
    {"agent.show", LOOKS_BACK, agent_show},
    {"agent.why", LOOKS_BACK, agent_why},
    {"agent.senses", LOOKS_BACK, agent_senses},
    {"agent.query", LOOKS_BACK, agent_query},
    {"agent.map", LOOKS_BACK, agent_map},
    {"agent.census", LOOKS_BACK, agent_census},
    {"agent.watch", MAY_BE_ABSENT, agent_watch},
    {"agent.frame", LOOKS_BACK, agent_frame},
    {"actor.search", LOOKS_BACK, actor_search},
    {0},
};

static void inspection_after_tick(live_world *world)
{
    if (world->inspection.watches && !sim_get_info(world->sim).broken)
        watches_after_tick(world);
}

static void inspection_attend(live_world *world, int64_t now)
{
    if (now >= world->inspection.stays_until)
        world->inspection.stays_until = 0;
    watches_attend(world, now);
    surveys_attend(world);
}

static int64_t inspection_deadline(const live_world *world, int64_t deadline)
{
    if (world->inspection.surveys && !world->tick.under_way && !world->broken)
        return clock_micros(CLOCK_MONOTONIC);
    return watches_deadline(world, earlier_deadline(deadline, world->inspection.stays_until));
}

/* A world that does not store its agents loses them with its last session, whether or not anyone looks. */
static bool inspection_holds_world(const live_world *world)
{
    return world->inspection.stays_until && world->sim && world->header.persist == PERSIST_ALL && !world->set->stopping;
}

static void inspection_close(live_world *world)
{
    surveys_close(world);
    watches_close(world);
}

const world_inspector agent_inspector = {
    .after_tick = inspection_after_tick,
    .attend = inspection_attend,
    .deadline = inspection_deadline,
    .holds_world = inspection_holds_world,
    .close = inspection_close,
};
