#include "daemon/inspect/find_agent.h"

#include <inttypes.h>
#include <stdio.h>

/* Longer than a page or a screen takes between two looks. */
#define STAY_MICROS (3 * MICROS_PER_SECOND)

void inspection_stay(live_world *world)
{
    world->inspection.stays_until = clock_micros(CLOCK_MONOTONIC) + STAY_MICROS;
}

actor_ref actor_by_text(const sim *simulation, const char *text)
{
    uint64_t id;
    actor_ref named = sim_find_named_actor(simulation, span_of(text));
    return !named.generation && id_from_text(text, &id) ? sim_find_actor(simulation, id) : named;
}

bool actor_argument(const struct request *request, char text[LIMIT_NAME_BYTES + 1], error *err)
{
    const char *name = "";
    uint64_t id = 0;
    if (json_is_integer(json_object_get(request->arguments, "actor")))
        return request_id(request, "actor", NEEDED, &id, err) &&
               snprintf(text, LIMIT_NAME_BYTES + 1, "%" PRIu64, id) > 0;
    return request_name(request, "actor", NEEDED, &name, err) && snprintf(text, LIMIT_NAME_BYTES + 1, "%s", name) > 0;
}

bool find_agent(live_world *world, const struct request *request, found_agent *found, error *err)
{
    char text[LIMIT_NAME_BYTES + 1];
    if (!actor_argument(request, text, err))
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

json_t *json_of_agent(const found_agent *found)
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
