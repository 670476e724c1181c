#include "libclient/world/agent_export.h"

#include "libclient/world/batch.h"
#include "libclient/world/calls.h"
#include "libclient/world/failures.h"

/* The daemon may not know the actor yet. */
static void put_identity(const struct mirror *mirror, actor_ref actor, buffer *out)
{
    if (!mirror_has_actor(mirror, actor))
        return;
    input_record record = {.kind = INPUT_ADD_ACTOR, .actor = actor, .number = mirror->identities.items[actor.slot].id};
    input_put(out, record, span_of(mirror_actor_name(mirror, actor.slot)));
}

static bool is_for_actor(const struct mirror *mirror, actor_ref actor, const input_record *record)
{
    if (record->actor.slot == actor.slot && record->actor.generation == actor.generation)
        return input_travels_with_agent(record->kind);
    /* A cooldown belongs to an id, which a removed actor may have had before this one. */
    return record->kind == INPUT_COOLDOWN && !mirror_has_actor(mirror, record->actor);
}

static bool may_reach_group(const map *shared_keys, const input_record *record)
{
    return shared_keys && input_concerns_group(record->kind) &&
           (record->kind != INPUT_KEY || map_get(shared_keys, record->name) != MAP_MISSING);
}

/* With `shared_keys`, a set of names, it includes the inputs that may reach the actor through its group. */
static void put_request(const copse_world *world, actor_ref actor, const map *shared_keys, buffer *out)
{
    const struct mirror *mirror = &world->mirror;
    input_record record;
    span batch = inputs_written(world), tail;
    buffer_clear(out);
    buffer_put(out, &actor, sizeof actor);
    put_identity(mirror, actor, out);
    while (input_next(&batch, &record, &tail)) {
        if (!is_for_actor(mirror, actor, &record) && !may_reach_group(shared_keys, &record))
            continue;
        if (record.kind == INPUT_KEY && record.type == KEY_ACTOR)
            put_identity(mirror, record.target, out);
        input_put(out, record, tail);
    }
}

/* Sends `bytes`, and replaces them with a copy of the reply's, which last only until the client's next request. */
static copse_status exchange(copse_world *world, const char *operation, buffer *bytes, client_reply *reply)
{
    copse_status status = bytes->failed ? world_fail_memory(world)
                                        : world_call(world, operation, json_object(), buffer_span(bytes), reply);
    buffer_clear(bytes);
    if (status != COPSE_OK)
        return status;
    buffer_put(bytes, reply->bytes.bytes, reply->bytes.size);
    return bytes->failed ? world_fail_memory(world) : COPSE_OK;
}

/* Only the daemon knows that an actor is in a group, and says so by naming the keys that it shares. If unsent inputs
 * for others may then reach it, this asks again with those. `asked` is the size of the first request. */
static copse_status export_with_group(copse_world *world, actor_ref actor, const json_t *names, size_t asked)
{
    map shared_keys = {0};
    buffer request = {0};
    bool listed = true;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        listed &= map_put(&shared_keys, names_find(&world->mirror.names, span_of(name ? name : "")), 0);
    }
    put_request(world, actor, &shared_keys, &request);
    map_free(&shared_keys);
    request.failed |= !listed;
    if (!request.failed && request.size == asked) {
        buffer_free(&request);
        return COPSE_OK;
    }
    buffer_free(&world->last_export);
    world->last_export = request;
    return exchange(world, "session.export", &world->last_export, &(client_reply){0});
}

copse_status copse_export_agent(copse_world *world, copse_actor actor, copse_bytes *state)
{
    *state = (copse_bytes){0};
    if (!mirror_has_actor(&world->mirror, ref_of(actor)))
        return world_fail_actor(world, actor);
    copse_status status = world_check_idle(world, "export an agent");
    if (status != COPSE_OK)
        return status;
    buffer *bytes = &world->last_export;
    put_request(world, ref_of(actor), NULL, bytes);
    size_t asked = bytes->size;
    client_reply reply = {0};
    status = exchange(world, "session.export", bytes, &reply);
    const json_t *shared_keys = status == COPSE_OK ? json_object_get(reply.result, "shared_keys") : NULL;
    if (shared_keys)
        status = export_with_group(world, ref_of(actor), shared_keys, asked);
    if (status == COPSE_OK)
        *state = (copse_bytes){bytes->bytes, bytes->size};
    return status;
}

static copse_status store_keys(copse_world *world, actor_ref actor, span keys)
{
    struct mirror *mirror = &world->mirror;
    reader in = reader_of(keys);
    while (in.rest.size && !in.failed) {
        name_id key = names_find(&mirror->names, reader_span(&in));
        key_value value = update_read_value(&in);
        if (value.type == KEY_ACTOR) {
            uint32_t slot = mirror_slot_with_id(mirror, reader_varint(&in));
            value.cleared |= slot == MAP_MISSING;
            value.actor = value.cleared ? (actor_ref){0} : (actor_ref){slot, mirror->slots.items[slot].generation};
        } else if (value.type == KEY_ENUM) {
            value.text = reader_span(&in);
        }
        if (!in.failed && !mirror_follow_write(mirror, actor, key, &value))
            return world_fail_memory(world);
    }
    return in.failed ? client_fail(world->client, COPSE_ERR_PROTOCOL, "the daemon sent malformed keys") : COPSE_OK;
}

copse_status world_fetch_imported_keys(copse_world *world, copse_actor actor)
{
    struct mirror *mirror = &world->mirror;
    span state = mirror_imported_state(mirror, actor.slot);
    buffer bytes = {0};
    buffer_put_u64(&bytes, mirror->identities.items[actor.slot].id);
    buffer_put(&bytes, state.bytes, state.size);
    client_reply reply = {0};
    uint32_t layout = 0;
    copse_status status = exchange(world, "session.read_export", &bytes, &reply);
    if (status == COPSE_OK) {
        /* The reply does not outlast the request for the name. */
        json_t *tree = json_incref(json_object_get(reply.result, "tree"));
        copse_name name = copse_name_of(world, json_string_value(tree));
        json_decref(tree);
        status = name ? world_tree_layout(world, name, &layout) : copse_error_status(world->client);
    }
    if (status == COPSE_OK)
        status = mirror_set_agent(mirror, &mirror->slots.items[actor.slot], layout)
                     ? store_keys(world, ref_of(actor), buffer_span(&bytes))
                     : world_fail_memory(world);
    buffer_free(&bytes);
    return status;
}
