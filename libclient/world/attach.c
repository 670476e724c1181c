/* Beginning and ending a session. */
#include "libclient/world/session.h"

#include "core/base/text.h"
#include "libclient/destinations.h"
#include "libclient/hold.h"
#include "libclient/requests.h"
#include "libclient/world/batch.h"
#include "libclient/world/calls.h"
#include "libclient/world/connection.h"
#include "libclient/world/outage.h"

#include <unistd.h>

static const char *const persist_names[] = {"all", "cooldowns", "none"};
static const char *const offline_names[] = {"freeze", "elapse"};

static bool check_choice(unsigned value, unsigned last, const char *field, error *err)
{
    return value <= last || FAIL(err, ERROR_INVALID, "%s: %u is not one of its constants", field, value);
}

static bool check_names(copse_name_list names, const char *field, error *err)
{
    for (size_t i = 0; i < names.count; i++)
        if (!text_check_name(span_of(names.items && names.items[i] ? names.items[i] : ""), field, err))
            return false;
    return true;
}

static bool check_def(const copse_world_def *def, error *err)
{
    return text_check_name(span_of(def->name ? def->name : ""), "the world's name", err) &&
           check_choice(def->role, COPSE_READER, "role", err) &&
           check_choice(def->transport, COPSE_TRANSPORT_SOCKET, "transport", err) &&
           check_choice(def->start, COPSE_START_FRESH, "start", err) && check_choice(def->up, COPSE_UP_Y, "up", err) &&
           check_choice(def->unit, COPSE_UNIT_M, "unit", err) &&
           check_choice(def->persist, COPSE_PERSIST_NONE, "persist", err) &&
           check_choice(def->offline, COPSE_OFFLINE_ELAPSE, "offline", err) &&
           check_names(def->navs, "a name in navs", err) && check_names(def->actions, "a name in actions", err) &&
           check_names(def->conditions, "a name in conditions", err) &&
           check_names(def->services, "a name in services", err);
}

static json_t *json_of_names(copse_name_list names)
{
    json_t *list = json_array();
    for (size_t i = 0; i < names.count; i++) {
        if (json_array_append_new(list, json_string(names.items[i])) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

/* The public enums start with a default, which is left out. */
static const char *choice(const char *const *names, unsigned value)
{
    return value ? names[value - 1] : NULL;
}

/* Only kinds that this library knows, so that a later daemon sends no others. */
static uint32_t subscription_of(const copse_world_def *def)
{
    uint32_t kinds = COPSE_SUBSCRIBE(EVENT_KIND_COUNT) - 1;
    return def->events ? def->events & (kinds | COPSE_SUBSCRIBE_BUILT_IN_TASKS) : kinds & ~COPSE_SUBSCRIBE(EVENT_CHECK);
}

static json_t *attach_arguments(const copse_world_def *def, json_int_t ticket)
{
    if (def->role != COPSE_DRIVER)
        return json_pack("{ss ss}", "world", def->name, "role", session_role_names[def->role]);
    json_t *declares = def->declares
                           ? json_pack("{so so so}", "actions", json_of_names(def->actions), "conditions",
                                       json_of_names(def->conditions), "services", json_of_names(def->services))
                           : json_null();
    return json_pack("{ss ss ss ss* ss* ss* ss* so sb sb sb sI sI sI so}", "world", def->name, "role",
                     session_role_names[def->role], "start", session_start_names[def->start], "up",
                     choice(up_axis_names, def->up), "unit", choice(length_unit_names, def->unit), "persist",
                     choice(persist_names, def->persist), "offline", choice(offline_names, def->offline), "navs",
                     def->navs.items ? json_of_names(def->navs) : json_null(), "take_over", def->take_over,
                     "move_to_as_action", def->move_to_as_action, "links", true, "events",
                     (json_int_t)subscription_of(def), "answer_timeout_ms", (json_int_t)def->answer_timeout_ms,
                     "ticket", ticket, "declares", declares);
}

/* Shared memory is a file, so `ulimit -f` bounds it. Under a low limit the socket carries more. */
static bool prefers_shared_memory(copse_transport transport)
{
    enum { LEAST_FILE_LIMIT = 256 << 20 };
    return transport == COPSE_TRANSPORT_SHM ||
           (transport == COPSE_TRANSPORT_BEST && segment_most_bytes() >= LEAST_FILE_LIMIT);
}

static copse_status ask_to_attach(copse_world *world, const copse_world_def *def, client_reply *reply)
{
    copse_client *client = world->client;
    if (def->transport == COPSE_TRANSPORT_SHM && !client_folder(client))
        return client_fail(client, COPSE_ERR_INVALID, "transport: shared memory needs a state folder as the endpoint");
    if (def->role == COPSE_DRIVER && prefers_shared_memory(def->transport) && client_folder(client)) {
        json_int_t ticket = 0;
        int socket = -1;
        copse_status status = connection_get_ticket(client, client_deadline(client), &socket, &ticket);
        if (socket >= 0)
            connection_use_link(world, socket);
        return status == COPSE_OK
                   ? client_call_in_session(client, "session.attach", attach_arguments(def, ticket), (span){0}, reply)
                   : status;
    }
    copse_status status = channel_open(client, client_deadline(client), &world->channel);
    if (status == COPSE_OK)
        status = channel_send(world->channel, "session.attach", world_offer_failover(world, attach_arguments(def, 0)),
                              (span){0});
    return status == COPSE_OK ? channel_wait(world->channel, client_deadline(client), reply) : status;
}

/* Of several hosts, one may be down, be cut off from the database, or refuse because another has the world. A refusal
 * says more than an absence. */
static copse_status ask_each_host(copse_world *world, const copse_world_def *def, client_reply *reply)
{
    copse_client *client = world->client;
    error refusal = {0};
    for (uint32_t tried = 1;; tried++) {
        world->host = client_host(client);
        copse_status status = ask_to_attach(world, def, reply);
        if (status == COPSE_ERR_CONFLICT || (status == COPSE_ERR_STORAGE && !refusal.code))
            error_set(&refusal, (error_code)status, "%s", copse_error_text(client));
        else if (status != COPSE_ERR_NO_DAEMON && status != COPSE_ERR_STORAGE)
            return status;
        if (tried >= client_host_count(client))
            return refusal.code ? client_fail_with(client, &refusal) : status;
        channel_close(world->channel);
        world->channel = NULL;
        client_turn_to(client, world->host + 1);
    }
}

static void free_world(copse_world *world)
{
    client_disown(world->client, &world->part);
    /* Without memory for a copy the hold keeps the shared pages, which no tick will write again. */
    if (!hold_settle(&world->hold))
        copse_release_events(world->hold);
    if (world->linked)
        link_close(&world->link, NULL);
    channel_close(world->channel);
    outage_free(&world->outage);
    if (world->descriptor >= 0)
        close(world->descriptor);
    buffer_free(&world->sent.bytes);
    answers_free(&world->given);
    mirror_free(&world->mirror);
    map_free(&world->layout_by_tree);
    map_free(&world->early.offset_by_key);
    arena_free(&world->early.texts);
    buffer_free(&world->last_export);
    buffer_free(&world->staging);
    buffer_free(&world->gathered_items);
    buffer_free(&world->gathered_updates);
    buffer_free(&world->answers);
    buffer_free(&world->answers_with_writes);
    path_list_free(&world->answered_paths);
    ARRAY_FREE(world->answered_normals);
    free(world);
}

static void close_part(client_part *part)
{
    copse_detach((copse_world *)part);
}

static copse_status begin_session(copse_world *world, const copse_world_def *def)
{
    client_reply reply = {0};
    copse_status status = client_revive_daemon(world->client, client_deadline(world->client));
    if (status == COPSE_OK)
        status = client_find_host(world->client);
    if (status == COPSE_OK)
        status = ask_each_host(world, def, &reply);
    if (status == COPSE_OK)
        status = world_take_terms(world, reply.result);
    if (status != COPSE_OK)
        return status;
    const json_t *lineage = json_object_get(reply.result, "lineage");
    json_int_t identity = lineage ? world->token : 0;
    world->lineage = json_integer_value(lineage);
    world->created = json_is_true(json_object_get(reply.result, "created"));
    status = world_take_parts(world, reply.bytes);
    world->identity = identity;
    mirror_send_vacancies(&world->mirror);
    mirror_ripen_vacancies(&world->mirror);
    return status;
}

copse_status copse_attach(copse_client *client, const copse_world_def *def, copse_world **world)
{
    if (world)
        *world = NULL;
    if (!client)
        return COPSE_ERR_INVALID;
    if (!world)
        return client_fail(client, COPSE_ERR_INVALID, "the place for the world is NULL");
    copse_world_def chosen;
    error err;
    copse_status status = client_check_process(client);
    if (status == COPSE_OK)
        status = client_read_def(client, "copse_world_def", def, &chosen, sizeof chosen);
    if (status != COPSE_OK)
        return status;
    if (!check_def(&chosen, &err))
        return client_fail_with(client, &err);
    copse_world *made = calloc(1, sizeof *made);
    if (!made)
        return client_fail(client, COPSE_ERR_MEMORY, "out of memory");
    made->part.close = close_part;
    made->client = client;
    made->descriptor = made->outage.socket = -1;
    made->answer_timeout_ms = chosen.answer_timeout_ms;
    made->role = (session_role)chosen.role;
    made->mirror.chooses_slots = chosen.role == COPSE_DRIVER;
    made->check = chosen.check;
    made->check_context = chosen.check_context;
    memcpy(made->name, chosen.name, strlen(chosen.name) + 1);
    client_own(client, &made->part);
    status = begin_session(made, &chosen);
    if (status == COPSE_OK)
        *world = made;
    else
        free_world(made);
    return status;
}

static bool has_unsent_inputs(const copse_world *world)
{
    bool is_interrupted = world->phase == PHASE_INTERRUPTED || world->outage.has_lost_round;
    return inputs_written(world).size || (is_interrupted && world->sent.size > sizeof(order_head));
}

static copse_status end_session(copse_world *world)
{
    /* In a forked child, nothing may touch the parent's session. */
    if (world->ended.code || client_check_process(world->client))
        return world->ended.code ? COPSE_OK : COPSE_ERR_INVALID;
    copse_status status = COPSE_OK;
    bool knew_of_outage = world->outage.cause.code;
    if (!knew_of_outage)
        status = world_call_with_inputs(world, "session.detach", json_object(), NULL);
    /* The game cannot call again, so this tries the next daemon too, unless there is nothing to lose or to report. */
    if (world->outage.cause.code && (!knew_of_outage || has_unsent_inputs(world)))
        status = world_call_with_inputs(world, "session.detach", json_object(), NULL);
    return status;
}

copse_status copse_detach(copse_world *world)
{
    if (!world)
        return COPSE_OK;
    copse_status status = end_session(world);
    free_world(world);
    return status;
}

copse_client *copse_world_client(const copse_world *world)
{
    return world->client;
}
