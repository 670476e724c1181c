/* What a session can ask about groups and claims. */
#include "daemon/inspect/cooldowns.h"
#include "daemon/ops/operations.h"

/* `*actor` stays as it is if the argument is optional and absent. */
static bool find_actor(const live_world *world, const struct request *request, argument_need need, actor_ref *actor,
                       error *err)
{
    uint64_t id = 0;
    if (need == OPTIONAL && !json_object_get(request->arguments, "id"))
        return true;
    if (!request_id(request, "id", NEEDED, &id, err))
        return false;
    *actor = sim_find_actor(world->sim, id);
    return true;
}

/* An actor that the driver has only just added is in no group yet. */
static bool give_group(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    actor_ref actor = {0};
    if (!find_actor(world, request, NEEDED, &actor, err))
        return false;
    request_reply(request, json_pack("{ss}", "group", sim_group_of(world->sim, actor)));
    return true;
}

typedef struct actor_list {
    ARRAY(actor_ref) actors;
    bool failed;
} actor_list;

static void add_actor(void *context, actor_ref actor)
{
    actor_list *list = context;
    list->failed |= !ARRAY_PUSH(list->actors, actor);
}

static int by_slot(const void *first, const void *second)
{
    const actor_ref *a = first, *b = second;
    return (a->slot > b->slot) - (a->slot < b->slot);
}

/* Each actor is a slot and a generation. This frees the list. */
static bool reply_with_actors(struct request *request, actor_list *list)
{
    if (list->actors.count)
        qsort(list->actors.items, list->actors.count, sizeof(actor_ref), by_slot);
    json_t *rows = list->failed ? NULL : json_array();
    ARRAY_EACH (actor, list->actors)
        list_add(&rows, json_pack("[II]", (json_int_t)actor->slot, (json_int_t)actor->generation));
    ARRAY_FREE(list->actors);
    request_reply(request, json_pack("{so}", "actors", rows));
    return true;
}

static bool give_members(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    const char *group = NULL;
    actor_list members = {0};
    return request_name(request, "group", NEEDED, &group, err) &&
           sim_each_member(world->sim, span_of(group), add_actor, &members, err) &&
           reply_with_actors(request, &members);
}

static bool give_holders(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    const char *token = NULL, *group = "";
    actor_ref target = {0};
    if (!request_name(request, "token", NEEDED, &token, err) ||
        !request_name(request, "group", OPTIONAL, &group, err) || !find_actor(world, request, OPTIONAL, &target, err))
        return false;
    actor_list holders = {0};
    bool is_new_target = json_object_get(request->arguments, "id") && !target.generation;
    return (is_new_target ||
            sim_each_claim_holder(world->sim, span_of(token), span_of(group), target, add_actor, &holders, err)) &&
           reply_with_actors(request, &holders);
}

static bool give_shared_cooldown(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    const char *tag = NULL, *group = "";
    if (!request_name(request, "tag", NEEDED, &tag, err) || !request_name(request, "group", OPTIONAL, &group, err))
        return false;
    json_t *running = json_of_shared_cooldowns(world, group, tag, err);
    if (!running)
        return false;
    double seconds = json_number_value(json_object_get(json_array_get(running, 0), "seconds"));
    json_decref(running);
    request_reply(request, json_pack("{sf}", "seconds", seconds));
    return true;
}

const world_operation group_operations[] = {
    {"session.group", IN_SESSION, give_group},
    {"session.members", IN_SESSION, give_members},
    {"session.holders", IN_SESSION, give_holders},
    {"session.shared_cooldown", IN_SESSION, give_shared_cooldown},
    {0},
};
