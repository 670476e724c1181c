#include "libclient/world/transport.h"

#include "libclient/wait.h"
#include "libclient/world/batch.h"
#include "libclient/world/connection.h"
#include "libclient/world/failures.h"
#include "libclient/world/outage.h"

/* ---- Sending ---- */

static copse_status send_in_channel(copse_world *world, span order)
{
    return channel_send(world->channel, "session.tick", world_address(world, json_object()), order);
}

/* The kept order stays in the segment: only what this one overwrites is copied. */
static bool send_in_link(copse_world *world, span head, span body, error *err)
{
    sent_order *sent = &world->sent;
    size_t size = head.size + body.size, kept = sent->is_in_link ? sent->size : 0,
           overwritten = size < kept ? size : kept;
    char *to = link_reserve(&world->link, size > kept ? size : kept, kept, err);
    if (!to)
        return false;
    if (overwritten > sent->bytes.size)
        buffer_put(&sent->bytes, to + sent->bytes.size, overwritten - sent->bytes.size);
    if (sent->bytes.failed)
        return FAIL_MEMORY(err);
    memcpy(to, head.bytes, head.size);
    memcpy(to + head.size, body.bytes, body.size);
    return link_send(&world->link, size, err);
}

static copse_status send_order(copse_world *world, span head, span body)
{
    error err;
    world->phase = PHASE_WAITING;
    if (world->linked)
        return send_in_link(world, head, body, &err) ? COPSE_OK : world_fail_session(world, &err);
    buffer order = {0};
    buffer_put(&order, head.bytes, head.size);
    buffer_put(&order, body.bytes, body.size);
    copse_status status = order.failed ? world_fail_memory(world) : send_in_channel(world, buffer_span(&order));
    buffer_free(&order);
    return status == COPSE_OK ? status : world_fail_session_as_client(world);
}

copse_status transport_send(copse_world *world, order_kind kind, span body)
{
    order_head head = {.kind = kind};
    return send_order(world, (span){(const char *)&head, sizeof head}, body);
}

copse_status transport_resend_tick(copse_world *world)
{
    return send_order(world, buffer_span(&world->sent.bytes), span_of(""));
}

copse_status transport_send_tick(copse_world *world, order_head head)
{
    copse_status status = world->inputs.start ? COPSE_OK : inputs_grow(world, 0);
    if (status != COPSE_OK)
        return status;
    memcpy(world->inputs.start, &head, sizeof head);
    span order = {world->inputs.start, sizeof head + inputs_written(world).size};
    error err;
    bool has_gone;
    if (world->linked) {
        has_gone = !link_send(&world->link, order.size, &err);
    } else {
        status = send_in_channel(world, order);
        has_gone = status == COPSE_ERR_NO_DAEMON;
        if (status != COPSE_OK && !has_gone)
            return status;
    }

    sent_order *sent = &world->sent;
    sent->size = order.size;
    sent->is_in_link = world->linked;
    if (world->linked) {
        buffer_recycle(&sent->bytes, sent->bytes.size);
    } else {
        buffer spare = sent->bytes;
        sent->bytes = world->staging;
        sent->bytes.size = order.size;
        world->staging = spare;
    }
    inputs_forget(world);
    world->phase = PHASE_WAITING;
    if (!has_gone)
        return COPSE_OK;
    return world->linked ? world_fail_session(world, &err) : world_fail_session_as_client(world);
}

/* ---- Receiving ---- */

static copse_status receive_from_link(copse_world *world, int64_t deadline, span *part)
{
    shm_link *link = &world->link;
    error err;
    if (deadline != NO_WAIT)
        link_spin(link, &world->spins, 0, NULL);
    for (bool drained = false; link_receive(link, part, &err);) {
        if (part->bytes) {
            link_wake(link);
            return COPSE_OK;
        }
        /* A part that was written before the end still counts. */
        if (link->end.code)
            return world_fail_session(world, &link->end);
        if (!link_doze(link))
            continue;
        if (deadline == NO_WAIT && drained)
            return COPSE_OK;
        if (deadline != NO_WAIT && !wait_readable(link->socket, deadline))
            return COPSE_ERR_TIMEOUT;
        link_drain(link, NULL);
        drained = true;
    }
    return world_fail_session(world, &err);
}

static copse_status receive_from_channel(copse_world *world, int64_t deadline, span *part)
{
    client_reply reply = {0};
    copse_status status =
        deadline == NO_WAIT ? channel_poll(world->channel, &reply) : channel_wait(world->channel, deadline, &reply);
    if (status != COPSE_OK)
        return status == COPSE_ERR_TIMEOUT ? status : world_fail_session_as_client(world);
    *part = reply.result ? (span){reply.bytes.bytes ? reply.bytes.bytes : "", reply.bytes.size} : (span){0};
    return COPSE_OK;
}

copse_status transport_receive(copse_world *world, int64_t deadline, span *part)
{
    return world->linked ? receive_from_link(world, deadline, part) : receive_from_channel(world, deadline, part);
}
