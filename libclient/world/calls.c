#include "libclient/world/calls.h"

#include "core/base/text.h"
#include "libclient/destinations.h"
#include "libclient/world/batch.h"
#include "libclient/world/connection.h"
#include "libclient/world/failures.h"
#include "libclient/world/outage.h"
#include "libclient/world/reply.h"

#include <inttypes.h>
#include <stdio.h>

static json_int_t integer_in(const client_reply *reply, const char *key)
{
    return json_integer_value(json_object_get(reply->result, key));
}

/* Updates come after a reply's own bytes. */
static copse_status take_updates(copse_world *world, client_reply *reply)
{
    size_t size = (size_t)integer_in(reply, "updates");
    error err;
    if (!size)
        return COPSE_OK;
    if (size > reply->bytes.size)
        return client_fail(world->client, COPSE_ERR_PROTOCOL, "the daemon's reply lacks its updates");
    reply->bytes.size -= size;
    span updates = {reply->bytes.bytes + reply->bytes.size, size};
    return mirror_update(&world->mirror, updates, &err) ? COPSE_OK : client_fail_with(world->client, &err);
}

copse_status world_call(copse_world *world, const char *operation, json_t *arguments, span bytes, client_reply *reply)
{
    copse_status status =
        world->ended.code ? client_fail_with(world->client, &world->ended) : world_resume(world, PATIENCE_OF_A_FRAME);
    if (status != COPSE_OK) {
        json_decref(arguments);
        return status;
    }
    client_reply unwanted;
    reply = reply ? reply : &unwanted;
    client_turn_to(world->client, world->host);
    status = client_call_in_session(world->client, operation, world_address(world, arguments), bytes, reply);
    /* The session may have ended only because its connection broke. An attempt to resume tells. */
    if (status == COPSE_ERR_SESSION_ENDED && world->role != SESSION_DRIVER && channel_is_dead(world->channel))
        return world_fail_session(world, &(error){ERROR_NO_DAEMON, "the connection to the daemon has closed"});
    if (status == COPSE_ERR_NO_DAEMON || status == COPSE_ERR_SESSION_ENDED)
        return world_fail_session_as_client(world);
    return status == COPSE_OK ? take_updates(world, reply) : status;
}

copse_status world_take_parts(copse_world *world, span first)
{
    world->gathering = false;
    copse_status status = world_take_part(world, first, false);
    while (status == COPSE_OK && world->gathering) {
        client_reply reply = {0};
        status = world_call(world, "session.more", json_object(), (span){0}, &reply);
        if (status == COPSE_OK)
            status = world_take_part(world, reply.bytes, false);
    }
    world->gathering = false;
    return status;
}

/* 0 if the session has seen none. */
static uint32_t last_known_layout(const struct mirror *mirror, copse_name tree)
{
    uint32_t layout = mirror->layouts.count;
    while (layout && mirror->layouts.items[layout - 1].tree != tree)
        layout--;
    return layout;
}

copse_status world_tree_layout(copse_world *world, copse_name tree, uint32_t *layout)
{
    *layout = map_get(&world->layout_by_tree, tree);
    if (*layout != MAP_MISSING)
        return COPSE_OK;
    client_reply reply = {0};
    copse_status status = world_check_name(world, tree, "tree");
    if (status == COPSE_OK)
        status = world_call(world, "session.layout", json_pack("{si}", "tree", (int)tree), (span){0}, &reply);
    /* The game may go on spawning during an outage. If a push has changed the layout, the tick's reply corrects it. */
    *layout = status == COPSE_ERR_NO_DAEMON ? last_known_layout(&world->mirror, tree) : 0;
    if (status != COPSE_OK)
        return *layout ? COPSE_OK : status;
    *layout = (uint32_t)integer_in(&reply, "layout");
    if (!*layout || *layout > world->mirror.layouts.count)
        return client_fail(world->client, COPSE_ERR_PROTOCOL, "the daemon's reply lacks the layout");
    return map_put(&world->layout_by_tree, tree, *layout) ? COPSE_OK : world_fail_memory(world);
}

copse_name copse_name_of(copse_world *world, const char *text)
{
    span wanted = span_of(text ? text : "");
    name_id name = names_find(&world->mirror.names, wanted);
    error err;
    if (name)
        return name;
    if (!text_check_name(wanted, "a name", &err)) {
        client_fail_with(world->client, &err);
        return 0;
    }
    if (world_call(world, "session.name", json_pack("{ss}", "text", text), (span){0}, NULL) != COPSE_OK)
        return 0;
    return names_find(&world->mirror.names, wanted);
}

const char *copse_name_text(const copse_world *world, copse_name name)
{
    return names_text(&world->mirror.names, name);
}

copse_status copse_submit(copse_world *world)
{
    if (world->role != SESSION_WRITER)
        return client_fail(world->client, COPSE_ERR_DENIED, "only a writer submits, and this session is a %s",
                           session_role_names[world->role]);
    world->mirror.refusals = 0;
    span batch = inputs_written(world);
    copse_status status = world_resume(world, PATIENCE_OF_A_FRAME);
    if (status == COPSE_ERR_NO_DAEMON)
        inputs_compact(world);
    if (status != COPSE_OK)
        return status;
    /* Without a reply they may have arrived or not. By the offset, the daemon takes each byte once. */
    world->offered_bytes = batch.size;
    status = world_call(world, "session.submit", json_pack("{sI}", "offset", (json_int_t)world->submitted_bytes), batch,
                        NULL);
    if (status == COPSE_OK) {
        world->submitted_bytes += batch.size;
        world->offered_bytes = 0;
        inputs_forget(world);
    }
    return status;
}

/* The inputs of the first tick that the daemon has not begun, and its number. `joined` may get their bytes. */
static span unsent_inputs(copse_world *world, buffer *joined, json_int_t *tick)
{
    span written = inputs_written(world);
    bool is_lost =
        (world->phase == PHASE_INTERRUPTED || world->outage.has_lost_round) && !world->outage.daemon_has_tick;
    *tick = (json_int_t)world->last_tick.tick + (world->phase == PHASE_IDLE || is_lost ? 1 : 2);
    if (!is_lost)
        return written;
    world->outage.game_went_on = true; /* So that the tick brings all that it replaces. */
    buffer_put(joined, world->sent.bytes.bytes + sizeof(order_head), world->sent.size - sizeof(order_head));
    buffer_put(joined, written.bytes, written.size);
    return buffer_span(joined);
}

copse_status world_call_with_inputs(copse_world *world, const char *operation, json_t *arguments, client_reply *reply)
{
    copse_status status = world_resume(world, PATIENCE_OF_A_CALL);
    if (status == COPSE_OK && world->role == SESSION_WRITER && inputs_written(world).size)
        status = copse_submit(world);
    if (status != COPSE_OK) {
        json_decref(arguments);
        return status;
    }
    buffer joined = {0};
    json_int_t tick;
    span inputs = unsent_inputs(world, &joined, &tick);
    if (json_object_set_new(arguments, "tick", json_integer(tick)) != 0 || joined.failed) {
        json_decref(arguments);
        status = world_fail_memory(world);
    } else {
        status = world_call(world, operation, arguments, inputs, reply);
    }
    buffer_free(&joined);
    return status;
}

copse_status copse_refresh(copse_world *world)
{
    client_reply reply = {0};
    copse_status status = world_check_idle(world, "refresh");
    if (world->role == SESSION_WRITER)
        world->mirror.refusals = 0;
    if (status == COPSE_OK)
        status = world_call(world, "session.refresh", json_object(), (span){0}, &reply);
    return status == COPSE_OK ? world_take_parts(world, reply.bytes) : status;
}

copse_status copse_sync(copse_world *world, bool wait)
{
    client_reply reply = {0};
    copse_status status =
        wait && world->phase != PHASE_INTERRUPTED ? world_check_idle(world, "wait for a checkpoint") : COPSE_OK;
    if (status == COPSE_OK)
        status = world_resume(world, wait ? PATIENCE_OF_A_CALL : PATIENCE_OF_A_FRAME);
    if (status == COPSE_OK && wait && world->outage.daemon_has_round)
        status = world_check_idle(world, "wait for a checkpoint");
    if (status == COPSE_OK)
        status = world_call_with_inputs(world, "session.sync", json_pack("{sb}", "wait", wait), &reply);
    if (status == COPSE_OK)
        world->last_tick.saved_tick = (uint64_t)integer_in(&reply, "saved_tick");
    return status;
}

copse_status copse_get_cooldown(copse_world *world, copse_actor actor, copse_name tag, double *seconds)
{
    *seconds = 0;
    if (!mirror_has_actor(&world->mirror, ref_of(actor)))
        return world_fail_actor(world, actor);
    char id[24];
    snprintf(id, sizeof id, "%" PRIu64, world->mirror.identities.items[actor.slot].id);
    client_reply reply = {0};
    copse_status status = world_check_name(world, tag, "tag");
    if (status == COPSE_OK)
        status = world_check_idle(world, "read a cooldown");
    if (status == COPSE_OK)
        status = world_call(world, "session.cooldown",
                            json_pack("{ss ss}", "id", id, "tag", copse_name_text(world, tag)), (span){0}, &reply);
    if (status == COPSE_OK)
        *seconds = (double)integer_in(&reply, "micros") / MICROS_PER_SECOND;
    return status;
}
