/* The operations on tag cooldowns. */
#include "daemon/ops/operations.h"

#include "core/base/text.h"
#include "daemon/inspect/cooldowns.h"
#include "daemon/inspect/survey.h"
#include "daemon/world/admin_changes.h"

#include <stdio.h>

/* ---- Whose ---- */

/* An actor, or one of which only cooldowns are left. */
typedef struct owner {
    uint64_t id;
    char name[LIMIT_NAME_BYTES + 1];
} owner;

static void take_name(void *context, const sim_cooldown *cooldown)
{
    owner *wanted = context;
    snprintf(wanted->name, sizeof wanted->name, "%s", cooldown->actor_name);
}

static bool take_actor(const sim *simulation, actor_ref actor, owner *wanted)
{
    sim_actor body;
    if (!actor.generation || !sim_get_actor(simulation, actor, &body, NULL))
        return false;
    wanted->id = body.id;
    snprintf(wanted->name, sizeof wanted->name, "%.*s", (int)body.name.size, body.name.size ? body.name.bytes : "");
    return true;
}

/* A name goes before an id. An id needs no actor, since the game may add that later. */
static bool find_owner(const live_world *world, const struct request *request, owner *wanted, error *err)
{
    const char *text = "";
    *wanted = (owner){0};
    if (!json_is_integer(json_object_get(request->arguments, "actor"))) {
        if (!request_name(request, "actor", NEEDED, &text, err))
            return false;
        if (take_actor(world->sim, sim_find_named_actor(world->sim, span_of(text)), wanted))
            return true;
        snprintf(wanted->name, sizeof wanted->name, "%s", text);
        if (sim_find_absent_owner(world->sim, text, &wanted->id))
            return true;
    }
    if (!request_id(request, "actor", NEEDED, &wanted->id, err))
        return *text && FAIL(err, ERROR_NOT_FOUND, "world \"%s\" has no actor \"%s\"", world->name, text);
    *wanted->name = '\0';
    if (!take_actor(world->sim, sim_find_actor(world->sim, wanted->id), wanted))
        sim_each_cooldown(world->sim, &wanted->id, take_name, wanted);
    return true;
}

/* Sets `*group` to the group that the request names in the place of an actor, to "" for the world, or else to NULL. */
static bool find_group(const live_world *world, const struct request *request, const char **group, error *err)
{
    bool whole_world = false;
    *group = NULL;
    if (!request_name(request, "group", OPTIONAL, group, err) ||
        !request_flag(request, "whole_world", &whole_world, err))
        return false;
    const json_t *actor = json_object_get(request->arguments, "actor");
    if ((actor && !json_is_null(actor)) + (*group != NULL) + whole_world > 1)
        return FAIL(err, ERROR_INVALID, "a cooldown is an actor's, a group's or the whole world's: name only one");
    *group = whole_world ? "" : *group;
    return !*group || sim_check_group(world->sim, span_of(*group), err);
}

/* ---- Operations ---- */

static int compare_cooldowns(const void *first, const void *second)
{
    const sim_cooldown *a = first, *b = second;
    return a->actor_id == b->actor_id ? strcmp(a->tag, b->tag) : a->actor_id < b->actor_id ? -1 : 1;
}

static bool list_shared(live_world *world, struct request *request, const char *group)
{
    request_reply(request,
                  json_pack("{s[] so}", "cooldowns", "shared", json_of_shared_cooldowns(world, group, NULL, NULL)));
    return true;
}

/* It sorts them, and leaves out repeats. `now` is taken off each end. */
static json_t *json_of_cooldowns(sim_cooldown *found, size_t count, int64_t now)
{
    if (count)
        qsort(found, count, sizeof *found, compare_cooldowns);
    json_t *rows = json_array();
    for (size_t i = 0; i < count; i++)
        if (!i || compare_cooldowns(&found[i - 1], &found[i]) != 0)
            list_add(&rows,
                     json_pack("{so ss ss so}", "actor_id", json_of_id(found[i].actor_id), "actor", found[i].actor_name,
                               "tag", found[i].tag, "seconds", json_of_seconds(found[i].end - now)));
    return rows;
}

/* A list, since a growing array would now and then be copied whole within one slice. */
typedef struct cooldown_row {
    sim_cooldown found;
    struct cooldown_row *next;
} cooldown_row;

typedef struct cooldown_survey {
    survey base;
    cooldown_row *rows;
} cooldown_survey;

static void keep_cooldown(void *context, const sim_cooldown *cooldown)
{
    cooldown_survey *all = context;
    cooldown_row *row = survey_allocate(&all->base, sizeof *row);
    if (!row)
        return;
    *row = (cooldown_row){*cooldown, all->rows};
    row->found.actor_name = survey_keep_text(&all->base, span_of(cooldown->actor_name));
    row->found.tag = survey_keep_text(&all->base, span_of(cooldown->tag));
    all->rows = row;
    all->base.rows++;
}

static json_t *describe_cooldowns(survey *self)
{
    sim_cooldown *found = survey_allocate(self, self->rows * sizeof *found);
    if (!found)
        return NULL;
    /* Those of actors fill it from the front, and shared ones from the back. */
    size_t own = 0, shared = 0;
    for (const cooldown_row *row = ((cooldown_survey *)self)->rows; row; row = row->next)
        found[row->found.scope == SCOPE_ACTOR ? own++ : self->rows - ++shared] = row->found;
    return json_pack("{so so}", "cooldowns", json_of_cooldowns(found, own, 0), "shared",
                     json_of_shared_rows(found + own, shared, 0));
}

static bool list_all_cooldowns(live_world *world, struct request *request, error *err)
{
    static const survey_kind kind = {.size = sizeof(cooldown_survey),
                                     .take_cooldown = keep_cooldown,
                                     .takes_shared = true,
                                     .describe = describe_cooldowns};
    survey *all = survey_create(&kind, json_object());
    if (!all)
        return FAIL_MEMORY(err);
    survey_start(world, all, request);
    return true;
}

static bool list_cooldowns(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    const json_t *actor = json_object_get(request->arguments, "actor");
    const char *group;
    if (!find_group(world, request, &group, err))
        return false;
    if (group)
        return list_shared(world, request, group);
    if (!actor || json_is_null(actor))
        return list_all_cooldowns(world, request, err);
    owner wanted;
    if (!find_owner(world, request, &wanted, err))
        return false;
    cooldown_list list = running_cooldowns(world, wanted.id, NULL);
    json_t *rows = list.failed ? NULL : json_of_cooldowns(list.found.items, list.found.count, list.now);
    ARRAY_FREE(list.found);
    request_reply(request, json_pack("{so so}", "cooldowns", rows, "shared",
                                     json_of_cooldowns_shared_with(world, sim_find_actor(world->sim, wanted.id))));
    return true;
}

static bool set_cooldown(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    owner wanted = {0};
    const char *group;
    double seconds = 0;
    sim_cooldown cooldown = {.actor_name = wanted.name};
    if (!find_group(world, request, &group, err) || (!group && !find_owner(world, request, &wanted, err)) ||
        !request_name(request, "tag", NEEDED, &cooldown.tag, err) ||
        !request_number(request, "seconds", NEEDED, &seconds, err))
        return false;
    if (seconds < 0 || !micros_from_seconds(seconds, &cooldown.end))
        return FAIL(err, ERROR_INVALID, "a cooldown lasts from 0 to 1000000000 seconds");
    /* A change that is stored must be one that can be made. */
    if (!sim_name(world->sim, span_of(cooldown.tag), err))
        return false;
    cooldown.actor_id = wanted.id;
    if (group) {
        cooldown.actor_name = group;
        cooldown.scope = scope_of_group_name(group);
    }
    change_set_cooldown(world, request, &cooldown, json_object());
    return true;
}

static bool clear_shared(live_world *world, struct request *request, const char *group, const char *tag)
{
    json_t *running = json_of_shared_cooldowns(world, group, tag, NULL);
    json_t *reply = running ? json_pack("{sI}", "cleared", (json_int_t)json_array_size(running)) : NULL;
    json_decref(running);
    change_clear_shared_cooldowns(world, request, group, tag, reply);
    return true;
}

static bool clear_cooldowns(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    owner wanted;
    const char *tag = NULL, *group;
    if (!find_group(world, request, &group, err) || !request_name(request, "tag", OPTIONAL, &tag, err))
        return false;
    if (group)
        return clear_shared(world, request, group, tag);
    if (!find_owner(world, request, &wanted, err))
        return false;
    cooldown_list list = running_cooldowns(world, wanted.id, tag);
    json_t *reply = list.failed ? NULL : json_pack("{sI}", "cleared", (json_int_t)list.found.count);
    ARRAY_FREE(list.found);
    change_clear_cooldowns(world, request, wanted.id, tag, reply);
    return true;
}

static bool give_cooldown(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    uint64_t id = 0;
    const char *tag = NULL;
    if (!request_id(request, "id", NEEDED, &id, err) || !request_name(request, "tag", NEEDED, &tag, err))
        return false;
    cooldown_list list = running_cooldowns(world, id, tag);
    json_int_t left = list.found.count ? list.found.items[0].end - list.now : 0;
    ARRAY_FREE(list.found);
    request_reply(request, list.failed ? NULL : json_pack("{sI}", "micros", left));
    return true;
}

const world_operation cooldown_operations[] = {
    {"cooldown.list", LOOKS_BACK, list_cooldowns},
    {"cooldown.set", CHANGES, set_cooldown},
    {"cooldown.clear", CHANGES, clear_cooldowns},
    {"session.cooldown", IN_SESSION, give_cooldown},
    {0},
};
