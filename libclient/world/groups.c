/* Groups, and what their members share. */
#include "core/base/text.h"
#include "libclient/world/batch.h"
#include "libclient/world/calls.h"
#include "libclient/world/failures.h"

#include <inttypes.h>
#include <stdio.h>

/* NULL and "" are no group. */
static copse_status read_group(const copse_world *world, const char *group, span *name)
{
    error err;
    *name = span_of(group ? group : "");
    return !name->size || text_check_name(*name, "group", &err) ? COPSE_OK : client_fail_with(world->client, &err);
}

copse_status copse_set_group(copse_world *world, copse_actor actor, const char *group)
{
    if (!mirror_has_actor(&world->mirror, ref_of(actor)))
        return world_fail_actor(world, actor);
    span name;
    copse_status status = read_group(world, group, &name);
    input_record record = {.kind = INPUT_GROUP, .actor = ref_of(actor)};
    return status == COPSE_OK ? inputs_put(world, record, name) : status;
}

/* ---- Cooldowns. An actor's own is that of a group of one. ---- */

static copse_status make_cooldown(const copse_world *world, copse_name tag, double seconds, bool add_to_existing,
                                  input_record *record)
{
    int64_t micros = 0;
    bool is_valid = seconds >= 0 && micros_from_seconds(seconds, &micros);
    *record = (input_record){.kind = INPUT_COOLDOWN, .option = add_to_existing, .number = (uint64_t)micros};
    record->name = tag;
    return is_valid ? world_check_name(world, tag, "tag")
                    : client_fail(world->client, COPSE_ERR_INVALID, "a cooldown lasts from 0 to 1000000000 seconds");
}

copse_status copse_set_cooldown(copse_world *world, copse_actor actor, copse_name tag, double seconds,
                                bool add_to_existing)
{
    input_record record;
    copse_status status = make_cooldown(world, tag, seconds, add_to_existing, &record);
    return status == COPSE_OK ? inputs_put_for(world, actor, record) : status;
}

/* An empty name is the world. */
static copse_status put_cooldown(copse_world *world, span group, copse_name tag, double seconds, bool add_to_existing)
{
    input_record record;
    copse_status status = make_cooldown(world, tag, seconds, add_to_existing, &record);
    record.kind = INPUT_SHARED_COOLDOWN;
    return status == COPSE_OK ? inputs_put(world, record, group) : status;
}

static copse_status check_group(const copse_world *world, const char *group)
{
    span name;
    copse_status status = read_group(world, group, &name);
    return status != COPSE_OK || name.size ? status
                                           : client_fail(world->client, COPSE_ERR_INVALID, "group: it has no name");
}

copse_status copse_set_group_cooldown(copse_world *world, const char *group, copse_name tag, double seconds,
                                      bool add_to_existing)
{
    copse_status status = check_group(world, group);
    return status == COPSE_OK ? put_cooldown(world, span_of(group), tag, seconds, add_to_existing) : status;
}

copse_status copse_set_world_cooldown(copse_world *world, copse_name tag, double seconds, bool add_to_existing)
{
    return put_cooldown(world, span_of(""), tag, seconds, add_to_existing);
}

/* ---- Asking the daemon ---- */

/* Takes over `arguments`. The call is made only if the earlier checks, whose outcome is `status`, have passed. */
static copse_status ask(copse_world *world, copse_status status, const char *operation, json_t *arguments,
                        client_reply *reply)
{
    if (status == COPSE_OK)
        status = world_check_idle(world, "ask about groups");
    if (status == COPSE_OK)
        return world_call(world, operation, arguments, (span){0}, reply);
    json_decref(arguments);
    return status;
}

enum { ID_BYTES = 24 };

/* JSON has no numbers of 64 bits. */
static copse_status spell_id(const copse_world *world, copse_actor actor, char id[ID_BYTES])
{
    *id = '\0';
    if (!mirror_has_actor(&world->mirror, ref_of(actor)))
        return world_fail_actor(world, actor);
    snprintf(id, ID_BYTES, "%" PRIu64, world->mirror.identities.items[actor.slot].id);
    return COPSE_OK;
}

copse_status copse_get_group(copse_world *world, copse_actor actor, const char **group)
{
    char id[ID_BYTES];
    client_reply reply = {0};
    copse_status status = spell_id(world, actor, id);
    status = ask(world, status, "session.group", json_pack("{ss}", "id", id), &reply);
    const char *name = status == COPSE_OK ? json_string_value(json_object_get(reply.result, "group")) : NULL;
    snprintf(world->asked_group, sizeof world->asked_group, "%s", name ? name : "");
    *group = world->asked_group;
    return status;
}

static copse_status ask_for_actors(copse_world *world, copse_status status, const char *operation, json_t *arguments,
                                   copse_actor *actors, size_t capacity, size_t *count)
{
    client_reply reply = {0};
    status = ask(world, status, operation, arguments, &reply);
    const json_t *rows = status == COPSE_OK ? json_object_get(reply.result, "actors") : NULL;
    *count = json_array_size(rows);
    for (size_t i = 0; i < *count && i < capacity; i++) {
        const json_t *row = json_array_get(rows, i);
        actors[i] = (copse_actor){(uint32_t)json_integer_value(json_array_get(row, 0)),
                                  (uint32_t)json_integer_value(json_array_get(row, 1))};
    }
    return status;
}

copse_status copse_get_members(copse_world *world, const char *group, copse_actor *members, size_t capacity,
                               size_t *count)
{
    return ask_for_actors(world, check_group(world, group), "session.members", json_pack("{ss*}", "group", group),
                          members, capacity, count);
}

copse_status copse_get_holders(copse_world *world, copse_name token, copse_actor target, const char *group,
                               copse_actor *holders, size_t capacity, size_t *count)
{
    char id[ID_BYTES] = "";
    copse_status status = world_check_name(world, token, "token");
    if (status == COPSE_OK && group)
        status = check_group(world, group);
    if (status == COPSE_OK && target.generation)
        status = spell_id(world, target, id);
    json_t *arguments =
        json_pack("{ss ss* ss*}", "token", copse_name_text(world, token), "group", group, "id", *id ? id : NULL);
    return ask_for_actors(world, status, "session.holders", arguments, holders, capacity, count);
}

static copse_status ask_for_cooldown(copse_world *world, copse_status status, const char *group, copse_name tag,
                                     double *seconds)
{
    client_reply reply = {0};
    if (status == COPSE_OK)
        status = world_check_name(world, tag, "tag");
    status = ask(world, status, "session.shared_cooldown",
                 json_pack("{ss ss*}", "tag", copse_name_text(world, tag), "group", group), &reply);
    *seconds = status == COPSE_OK ? json_number_value(json_object_get(reply.result, "seconds")) : 0;
    return status;
}

copse_status copse_get_group_cooldown(copse_world *world, const char *group, copse_name tag, double *seconds)
{
    return ask_for_cooldown(world, check_group(world, group), group, tag, seconds);
}

copse_status copse_get_world_cooldown(copse_world *world, copse_name tag, double *seconds)
{
    return ask_for_cooldown(world, COPSE_OK, NULL, tag, seconds);
}
