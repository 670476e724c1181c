#include "libclient/world/outage.h"

#include "core/base/clock.h"
#include "libclient/destinations.h"
#include "libclient/requests.h"
#include "libclient/world/batch.h"
#include "libclient/world/connection.h"
#include "libclient/world/failures.h"

#include <unistd.h>

/* Enough for a daemon that is ready to answer at once, and too little to be felt as a stall. */
enum { MOMENT_MICROS = 40000 };

/* ---- Its beginning ---- */

void world_interrupt_tick(copse_world *world)
{
    world->phase = PHASE_INTERRUPTED;
    world->outage.has_lost_round = world->outage.game_went_on = false;
    world->outage.written_before = inputs_written(world).size;
}

/* The link's outgoing segment holds either the next batch or the order of the open tick. */
static bool leave_link(copse_world *world)
{
    bool kept = world->phase == PHASE_IDLE ? inputs_move_to_staging(world) : connection_copy_sent_order(world);
    if (!world->outage.last_segment.bytes) {
        world->outage.last_segment = world->link.in;
        world->link.in = (segment){0};
    }
    link_close(&world->link, NULL);
    world->linked = false;
    return kept;
}

static void leave_channel(copse_world *world)
{
    if (world->outage.last_channel)
        channel_close(world->channel);
    else
        world->outage.last_channel = world->channel;
    world->channel = NULL;
}

copse_status world_fail_session(copse_world *world, const error *why)
{
    if (why->code != ERROR_NO_DAEMON || !world->identity || world->ended.code)
        return world_end(world, why);
    error cause = *why; /* It may lie in the link. */
    connection_unwatch(world);
    if (!world->linked)
        leave_channel(world);
    else if (!leave_link(world))
        return world_end(world, &(error){ERROR_MEMORY, "out of memory"});
    world->host++;
    world->outage.cause = cause;
    world->outage.compacted_bytes = 0;
    world->gathering = false;
    world->outage.has_lost_round = world->phase == PHASE_ASKING;
    if (world->phase == PHASE_WAITING)
        world_interrupt_tick(world);
    return client_fail_with(world->client, &cause);
}

copse_status world_fail_session_as_client(copse_world *world)
{
    error why;
    error_set(&why, (error_code)copse_error_status(world->client), "%s", copse_error_text(world->client));
    return world_fail_session(world, &why);
}

/* ---- Resuming ---- */

static void drop_attempt(struct outage *outage)
{
    channel_close(outage->channel);
    outage->channel = NULL;
    if (outage->socket >= 0)
        close(outage->socket);
    outage->socket = -1;
}

static json_t *resume_arguments(const copse_world *world, json_int_t ticket)
{
    const name_table *names = &world->mirror.names;
    return world_address(world, json_pack("{ss sI sI sI sb sI sI sI}", "role", session_role_names[world->role],
                                          "resumes", world->identity, "lineage", world->lineage, "tick",
                                          (json_int_t)world->last_tick.tick, "in_tick", world->phase != PHASE_IDLE,
                                          "names_digest", (json_int_t)names_digest(names, names->texts.count),
                                          "answer_timeout_ms", (json_int_t)world->answer_timeout_ms, "ticket", ticket));
}

static copse_status begin_attempt(copse_world *world, int64_t deadline)
{
    struct outage *outage = &world->outage;
    json_int_t ticket = 0;
    span entries = buffer_span(&world->mirror.entries.bytes);
    /* A host that still has the world needs none of them, and must not be kept from it. */
    if (entries.size > client_most_request_bytes(world->client))
        entries.size = 0;
    client_turn_to(world->client, world->host);
    copse_status status = client_revive_daemon(world->client, deadline);
    if (status == COPSE_OK && world->uses_link)
        status = connection_get_ticket(world->client, deadline, &outage->socket, &ticket);
    if (status == COPSE_OK)
        status = channel_open(world->client, deadline, &outage->channel);
    return status == COPSE_OK ? channel_send(outage->channel, "session.attach",
                                             world_offer_failover(world, resume_arguments(world, ticket)), entries)
                              : status;
}

static copse_status take_new_session(copse_world *world, json_t *terms)
{
    struct outage *outage = &world->outage;
    if (world->uses_link) {
        connection_use_link(world, outage->socket);
        outage->socket = -1;
    }
    copse_status status = world_take_terms(world, terms);
    outage->daemon_has_tick = (uint64_t)json_integer_value(json_object_get(terms, "tick")) > world->last_tick.tick;
    outage->daemon_has_round = json_is_true(json_object_get(terms, "in_round"));
    if (!world->uses_link) {
        world->channel = outage->channel;
        outage->channel = NULL;
    }
    drop_attempt(outage);
    outage->cause = (error){0};
    error err;
    if (status != COPSE_OK)
        return world_fail_session_as_client(world);
    if (!connection_watch(world, &err) || (world->phase == PHASE_IDLE && !inputs_move_to_link(world, &err)))
        return world_end(world, &err);
    return COPSE_OK;
}

/* Anything else may pass, such as a name that does not resolve or a daemon that is at a limit. */
static bool is_final(copse_status status)
{
    return status == COPSE_ERR_SESSION_ENDED || status == COPSE_ERR_DAMAGED || status == COPSE_ERR_DENIED ||
           status == COPSE_ERR_PROTOCOL;
}

static copse_status try_to_resume(copse_world *world, patience how)
{
    struct outage *outage = &world->outage;
    copse_client *client = world->client;
    int64_t now = clock_micros(CLOCK_MONOTONIC);
    if (!outage->channel && outage->socket < 0)
        outage->patient_until = now + MOMENT_MICROS;
    int64_t deadline = how == PATIENCE_OF_A_CALL ? client_deadline(client) : outage->patient_until;
    client_reply reply = {0};
    copse_status status = outage->channel ? COPSE_OK : begin_attempt(world, deadline);
    bool is_sent = status == COPSE_OK;
    if (is_sent)
        status = channel_wait(outage->channel, deadline, &reply);

    if (status == COPSE_OK)
        return take_new_session(world, reply.result);
    if (status != COPSE_ERR_TIMEOUT || (!is_sent && outage->channel)) {
        drop_attempt(outage);
        world->host++;
    }
    if (is_final(status))
        return world_fail_session_as_client(world);
    if (status == COPSE_ERR_TIMEOUT)
        return client_fail(client, COPSE_ERR_NO_DAEMON,
                           "the daemon has not yet taken up the session of world \"%s\" again", world->name);
    return client_fail(client, COPSE_ERR_NO_DAEMON, "%s", copse_error_text(client));
}

copse_status world_resume(copse_world *world, patience how)
{
    const struct outage *outage = &world->outage;
    if (!outage->cause.code)
        return COPSE_OK;
    if (client_check_process(world->client))
        return COPSE_ERR_INVALID;
    copse_status status = try_to_resume(world, how);
    /* A frame leaves the other hosts to the next frames. */
    uint32_t untried = how == PATIENCE_OF_A_CALL ? client_host_count(world->client) - 1 : 0;
    for (; untried && status == COPSE_ERR_NO_DAEMON && !outage->channel && !world->ended.code; untried--)
        status = try_to_resume(world, how);
    return status;
}

void outage_release_last_reply(struct outage *outage)
{
    if (outage->last_segment.bytes)
        segment_unmap(&outage->last_segment);
    channel_close(outage->last_channel);
    outage->last_channel = NULL;
}

void outage_free(struct outage *outage)
{
    drop_attempt(outage);
    outage_release_last_reply(outage);
}
