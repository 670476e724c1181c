#include "daemon/inspect/senses.h"

#include "core/run/query_report.h"
#include "core/run/senses.h"
#include "daemon/base/json.h"

#include <math.h>

typedef struct listing {
    const sim *simulation;
    json_t *list;
} listing;

/* An empty object for no actor. */
static json_t *json_of_actor(const sim *simulation, actor_ref actor)
{
    sim_actor body;
    if (!sim_get_actor(simulation, actor, &body, NULL))
        return json_object();
    return json_pack("{ss% so}", "actor", body.name.bytes, body.name.size, "actor_id", json_of_id(body.id));
}

static void add_sense(void *context, const sim_sense *sense)
{
    listing *senses = context;
    json_t *memory = json_array();
    for (const sim_remembered *each = sense->memory; each < sense->memory + sense->remembered; each++)
        list_add(&memory, json_joined(json_of_actor(senses->simulation, each->actor),
                                      json_pack("{so so so sb sb}", "place", json_of_vector(each->place), "seconds",
                                                json_of_seconds(each->age), "threat", json_of_float(each->threat),
                                                "seen", each->is_seen, "chosen", each->is_chosen)));
    list_add(&senses->list,
             json_pack("{ss sb so so so so so ss}", "name", sense->name, "active", sense->is_active, "range",
                       json_of_float(sense->range), "lose_range", json_of_float(sense->lose_range), "half_angle",
                       json_of_float(sense->half_angle), "hearing", json_of_float(sense->hearing), "memory", memory,
                       "verdict", sense->verdict));
}

json_t *json_of_senses(const sim *simulation, actor_ref actor, actor_ref other)
{
    listing senses = {simulation, json_array()};
    if (sim_each_sense(simulation, actor, other, add_sense, &senses))
        return senses.list;
    json_decref(senses.list);
    return NULL;
}

bool agent_senses(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    found_agent found;
    const char *name = NULL;
    if (!find_agent(world, request, &found, err) || !request_text(request, "other", OPTIONAL, &name, err))
        return false;
    actor_ref other = name ? actor_by_text(world->sim, name) : (actor_ref){0};
    if (name && !other.generation)
        return FAIL(err, ERROR_NOT_FOUND, "world \"%s\" has no actor \"%s\"", world->name, name);
    request_reply(request, json_stamped(world, json_joined(json_of_agent(&found),
                                                           json_pack("{so}", "senses",
                                                                     json_of_senses(world->sim, found.actor, other)))));
    return true;
}

static json_t *json_of_item(const sim *simulation, const query_report *option, const query_item *item)
{
    json_t *values = json_array();
    for (uint32_t i = 0; i < option->test_count; i++)
        list_add(&values, isnan(item->values[i])    ? json_null()
                          : option->is_yes_or_no[i] ? json_boolean(item->values[i] != 0)
                                                    : json_of_float(item->values[i]));
    bool is_left = item->dropped_by < 0;
    return json_joined(json_of_actor(simulation, sim_actor_in_slot(simulation, item->slot)),
                       json_pack("{so so so so sb}", "place", json_of_vector(item->place), "values", values, "score",
                                 is_left ? json_real(item->score) : json_null(), "dropped_by",
                                 is_left ? json_null() : json_integer(item->dropped_by), "picked",
                                 item == option->picked));
}

static void add_option(void *context, const query_report *option)
{
    listing *options = context;
    json_t *items = json_array();
    for (uint32_t i = 0; i < option->item_count; i++)
        list_add(&items, json_of_item(options->simulation, option, &option->items[i]));
    list_add(&options->list,
             json_pack("{ss ss ss so so}", "node", option->node, "generator", option->generator, "obstacle",
                       option->obstacle, "tests", json_of_texts(option->tests, option->test_count), "items", items));
}

bool agent_query(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    found_agent found;
    const char *node = "";
    if (!find_agent(world, request, &found, err) || !request_text(request, "node", OPTIONAL, &node, err))
        return false;
    listing options = {world->sim, json_array()};
    if (!sim_report_query(world->sim, found.actor, span_of(node), add_option, &options, err)) {
        json_decref(options.list);
        return false;
    }
    request_reply(request,
                  json_stamped(world, json_joined(json_of_agent(&found), json_pack("{so}", "options", options.list))));
    return true;
}
