#include "daemon/inspect/search.h"

#include "daemon/inspect/find_agent.h"
#include "daemon/inspect/survey.h"

enum { MOST_FOUND = 20 };

typedef struct found_actor {
    uint64_t id;
    const char *name, *tree;
} found_actor;

typedef struct search {
    survey base;
    span part;
    actor_ref exact; /* It comes first. */
    found_actor found[MOST_FOUND];
    json_int_t matched;
} search;

static void add_match(search *self, const sim *simulation, actor_ref actor, const sim_actor *body)
{
    agent_summary summary;
    if (self->matched++ >= MOST_FOUND)
        return;
    bool has_agent = sim_summarize(simulation, actor, &summary, NULL);
    self->found[self->matched - 1] =
        (found_actor){body->id, survey_keep_text(&self->base, body->name),
                      has_agent ? survey_keep_text(&self->base, span_of(summary.tree)) : NULL};
}

static bool take_actor(survey *base, const sim *simulation, actor_ref actor)
{
    search *self = (search *)base;
    sim_actor body;
    bool is_exact = actor.slot == self->exact.slot && actor.generation == self->exact.generation;
    if (!is_exact && sim_get_actor(simulation, actor, &body, NULL) && text_contains_folded(body.name, self->part))
        add_match(self, simulation, actor, &body);
    return true;
}

static json_t *describe(survey *base)
{
    const search *self = (search *)base;
    json_t *rows = json_array();
    for (json_int_t i = 0; i < self->matched && i < MOST_FOUND; i++)
        list_add(&rows, json_pack("{so ss ss?}", "actor_id", json_of_id(self->found[i].id), "actor",
                                  self->found[i].name, "tree", self->found[i].tree));
    return json_pack("{sI sb so}", "matched", self->matched, "exact", self->exact.generation != 0, "actors", rows);
}

bool actor_search(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    static const survey_kind kind = {
        .size = sizeof(search), .stamped = true, .take_actor = take_actor, .describe = describe};
    const char *text = "";
    if (!request_text(request, "text", NEEDED, &text, err))
        return false;
    inspection_stay(world);
    search *self = survey_create(&kind, json_object());
    if (!self)
        return FAIL_MEMORY(err);
    self->part = span_of(text);
    self->exact = *text ? actor_by_text(world->sim, text) : (actor_ref){0};
    sim_actor body;
    if (sim_get_actor(world->sim, self->exact, &body, NULL))
        add_match(self, world->sim, self->exact, &body);
    survey_start(world, &self->base, request);
    return true;
}
