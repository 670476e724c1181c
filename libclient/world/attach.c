/* Beginning and ending a session. */
#include "libclient/world/session.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "libclient/world/calls.h"
#include "schema/wire/endpoint.h"

#include <errno.h>
#include <sys/socket.h>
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

/* Connects to the session socket, and reads the ticket that ties it to the request. */
static bool open_link(copse_world *world, json_int_t *ticket, error *err)
{
    struct sockaddr_un address;
    if (!endpoint_address(client_folder(world->client), ENDPOINT_SESSIONS, &address, err))
        return false;
    int descriptor = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (descriptor < 0)
        return FAIL(err, ERROR_SYSTEM, "cannot make a socket: %s", strerror(errno));
    world->link = link_open(descriptor, SIZE_MAX / 2, 0);
    world->linked = true;
    int64_t deadline = client_deadline(world->client);
    ssize_t size = -1;
    bool connected = false;
    do {
        int64_t left = deadline - clock_micros(CLOCK_MONOTONIC);
        struct timeval patience = {left / MICROS_PER_SECOND, left % MICROS_PER_SECOND};
        if (left <= 0)
            return FAIL(err, ERROR_TIMEOUT, "the daemon did not answer in time at %s", address.sun_path);
        setsockopt(descriptor, SOL_SOCKET, connected ? SO_RCVTIMEO : SO_SNDTIMEO, &patience, sizeof patience);
        errno = 0;
        if (connected)
            size = recv(descriptor, ticket, sizeof *ticket, 0);
        else
            connected = connect(descriptor, (const struct sockaddr *)&address, sizeof address) == 0;
    } while (size < 0 && (errno == 0 || errno == EINTR || errno == EAGAIN));
    if (size == sizeof *ticket)
        return true;
    if (errno == ECONNREFUSED || errno == ENOENT)
        return FAIL(err, ERROR_NO_DAEMON, "no daemon at %s", client_folder(world->client));
    return FAIL(err, errno == EACCES ? ERROR_DENIED : ERROR_NO_DAEMON, "no daemon admits this process at %s: %s",
                address.sun_path, errno ? strerror(errno) : "it closed the connection");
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
        error err;
        if (!open_link(world, &ticket, &err))
            return client_fail_with(client, &err);
        return client_call(client, "session.attach", attach_arguments(def, ticket), (span){0}, reply);
    }
    copse_status status = channel_open(client, &world->channel);
    if (status == COPSE_OK)
        status = channel_send(world->channel, "session.attach", attach_arguments(def, 0), (span){0});
    return status == COPSE_OK ? channel_wait(world->channel, client_deadline(client), reply) : status;
}

static copse_status take_terms(copse_world *world, json_t *terms)
{
    json_int_t most_actors, most_input_bytes;
    const char *up, *unit;
    int created;
    if (json_unpack(terms, "{sI sb ss ss sI sI}", "session", &world->token, "created", &created, "up", &up, "unit",
                    &unit, "most_actors", &most_actors, "most_input_bytes", &most_input_bytes) != 0 ||
        most_input_bytes < (json_int_t)sizeof(order_head))
        return client_fail(world->client, COPSE_ERR_PROTOCOL, "the daemon's reply to the attach is malformed");
    world->created = created;
    world->up = term_find(up_axis_names, span_of(up)) == UP_Y ? UP_Y : UP_Z;
    world->unit = term_find(length_unit_names, span_of(unit)) == UNIT_M ? UNIT_M : UNIT_CM;
    world->most_actors = (uint32_t)most_actors;
    world->most_input_bytes = world->link.most_out = (size_t)most_input_bytes;
    return COPSE_OK;
}

static void free_world(copse_world *world)
{
    client_disown(world->client, &world->part);
    if (world->linked)
        link_close(&world->link, NULL);
    channel_close(world->channel);
    mirror_free(&world->mirror);
    map_free(&world->layout_by_tree);
    map_free(&world->early.offset_by_key);
    arena_free(&world->early.texts);
    buffer_free(&world->last_export);
    buffer_free(&world->staging);
    buffer_free(&world->gathered_items);
    buffer_free(&world->gathered_updates);
    buffer_free(&world->answers);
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
    copse_status status = ask_to_attach(world, def, &reply);
    if (status == COPSE_OK)
        status = take_terms(world, reply.result);
    if (status == COPSE_OK)
        status = world_take_parts(world, reply.bytes);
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

copse_status copse_detach(copse_world *world)
{
    if (!world)
        return COPSE_OK;
    /* Not world_call: in a forked child, nothing may touch the parent's session. */
    copse_status status = world->ended.code ? COPSE_OK
                                            : client_call(world->client, "session.detach",
                                                          world_address(world, json_object()), (span){0}, NULL);
    free_world(world);
    return status;
}

copse_client *copse_world_client(const copse_world *world)
{
    return world->client;
}
