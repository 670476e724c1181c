/* The table of operations, the world's calls, and what the operations share. */
#include "daemon/inspect/inspect.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

/* Longer than a page or a screen takes between two looks. */
#define STAY_MICROS (3 * MICROS_PER_SECOND)

const world_operation agent_operations[] = {
    {"agent.list", 0, agent_list},
    {"agent.show", 0, agent_show},
    {"agent.why", 0, agent_why},
    {"agent.map", 0, agent_map},
    {"agent.census", 0, agent_census},
    {"agent.watch", MAY_BE_ABSENT, agent_watch},
    {"agent.history", 0, agent_history},
    {"agent.set", CHANGES, agent_set},
    {"agent.pause", CHANGES, agent_pause},
    {"agent.resume", CHANGES, agent_resume},
    {"agent.restart", CHANGES, agent_restart},
    {"world.history", CHANGES, world_history},
    {0},
};

/* ---- The world's calls ---- */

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
    if (taker->world->looking.history && note->kind != NOTE_KEY)
        history_take(taker->world, &taker->made, note->actor_id);
}

void inspection_after_tick(live_world *world)
{
    if (!world->looking.watches && !world->looking.history)
        return;
    sim_info info = sim_get_info(world->sim);
    if (info.broken)
        return;
    note_taker taker = {world, {.tick = info.tick, .now = info.now, .at = clock_micros(CLOCK_REALTIME)}};
    sim_each_note(world->sim, take_note, &taker);
    watches_after_tick(world);
    if (world->looking.history)
        history_after_tick(world);
}

void inspection_attend(live_world *world, int64_t now)
{
    if (now >= world->looking.stays_until)
        world->looking.stays_until = 0;
    watches_attend(world, now);
}

int64_t inspection_deadline(const live_world *world, int64_t deadline)
{
    return watches_deadline(world, earlier_deadline(deadline, world->looking.stays_until));
}

void inspection_stay(live_world *world)
{
    world->looking.stays_until = clock_micros(CLOCK_MONOTONIC) + STAY_MICROS;
}

/* A world that does not store its agents loses them with its last session, whether or not anyone looks. */
bool inspection_holds_world(const live_world *world)
{
    return world->looking.stays_until && world->sim && world->record.persist == PERSIST_ALL && !world->set->stopping;
}

void inspection_close(live_world *world)
{
    watches_close(world);
    history_close(world);
}

/* ---- Finding the agent ---- */

bool id_from_text(const char *text, uint64_t *id)
{
    errno = 0;
    *id = strtoull(text, NULL, 10);
    return *text && !text[strspn(text, "0123456789")] && !errno;
}

actor_ref actor_by_text(const sim *world, const char *text)
{
    uint64_t id;
    actor_ref named = sim_find_named_actor(world, span_of(text));
    return !named.generation && id_from_text(text, &id) ? sim_find_actor(world, id) : named;
}

bool actor_argument(const request *asked, char text[LIMIT_NAME_BYTES + 1], error *err)
{
    const char *name = "";
    uint64_t id = 0;
    if (json_is_integer(json_object_get(asked->arguments, "actor")))
        return request_id(asked, "actor", NEEDED, &id, err) && snprintf(text, LIMIT_NAME_BYTES + 1, "%" PRIu64, id) > 0;
    return request_name(asked, "actor", NEEDED, &name, err) && snprintf(text, LIMIT_NAME_BYTES + 1, "%s", name) > 0;
}

bool subject_find(live_world *world, const request *asked, subject *found, error *err)
{
    char text[LIMIT_NAME_BYTES + 1];
    if (!actor_argument(asked, text, err))
        return false;
    inspection_stay(world);
    found->actor = actor_by_text(world->sim, text);
    if (!found->actor.generation)
        return FAIL(err, ERROR_NOT_FOUND, "world \"%s\" has no actor \"%s\"", world->name, text);
    return (sim_get_actor(world->sim, found->actor, &found->body, NULL) &&
            sim_summarize(world->sim, found->actor, &found->summary, NULL)) ||
           FAIL(err, ERROR_NOT_FOUND, "actor \"%s\" has no agent", text);
}

bool fail_unknown(const char *owner_kind, const char *owner, const char *kind, const spelling *near, error *err)
{
    error_set(err, ERROR_NOT_FOUND, "%s \"%s\" has no %s \"%s\"", owner_kind, owner, kind, near->wrong);
    return spelling_suggest(near, err);
}

/* ---- JSON ---- */

json_t *json_of_subject(const subject *found)
{
    const agent_summary *summary = &found->summary;
    return json_pack("{so ss% ss ss ss so}", "actor_id", json_of_id(found->body.id), "actor", found->body.name.bytes,
                     found->body.name.size, "tree", summary->tree, "task", summary->task, "status",
                     agent_status_names[summary->status], "seconds", json_of_seconds(summary->time_in_task));
}

json_t *json_stamped(const live_world *world, json_t *fields)
{
    sim_info info = sim_get_info(world->sim);
    return json_joined(json_pack("{sI so}", "tick", (json_int_t)info.tick, "time", json_of_seconds(info.now)), fields);
}
