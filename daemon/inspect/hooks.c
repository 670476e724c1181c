#include "daemon/inspect/hooks.h"

#include "daemon/inspect/history.h"
#include "daemon/inspect/list.h"
#include "daemon/inspect/senses.h"
#include "daemon/inspect/show.h"
#include "daemon/inspect/survey.h"
#include "daemon/inspect/watch.h"

const world_operation inspect_operations[] = {
    {"agent.list", 0, agent_list},
    {"agent.show", 0, agent_show},
    {"agent.why", 0, agent_why},
    {"agent.senses", 0, agent_senses},
    {"agent.query", 0, agent_query},
    {"agent.map", 0, agent_map},
    {"agent.census", 0, agent_census},
    {"agent.watch", MAY_BE_ABSENT, agent_watch},
    {"agent.history", 0, agent_history},
    {"world.history", CHANGES, world_history},
    {0},
};

typedef struct note_taker {
    live_world *world;
    decision made;
} note_taker;

static void take_note(void *context, const agent_note *note)
{
    note_taker *taker = context;
    taker->made.kind = note->kind;
    taker->made.text = note->text;
    watches_take(taker->world, &taker->made, note->actor_id);
    if (taker->world->inspection.history && note->kind != NOTE_KEY)
        history_take(taker->world, &taker->made, note->actor_id);
}

static void inspection_after_tick(live_world *world)
{
    if (!world->inspection.watches && !world->inspection.history)
        return;
    sim_info info = sim_get_info(world->sim);
    if (info.broken)
        return;
    note_taker taker = {world, {.tick = info.tick, .now = info.now, .at = clock_micros(CLOCK_REALTIME)}};
    sim_each_note(world->sim, take_note, &taker);
    watches_after_tick(world);
    if (world->inspection.history)
        history_after_tick(world);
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
    history_close(world);
}

const world_inspector agent_inspector = {

    .after_tick = inspection_after_tick,
    .attend = inspection_attend,
    .deadline = inspection_deadline,
    .holds_world = inspection_holds_world,
    .close = inspection_close,
    .resume_history = history_resume,
    .choose_history = history_choose_length,
    .save_history = history_save,
};
