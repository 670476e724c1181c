#include "libclient/world/connection.h"

#include "libclient/destinations.h"
#include "libclient/wait.h"
#include "schema/wire/endpoint.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

/* ---- Requests ---- */

json_t *world_address(const copse_world *world, json_t *arguments)
{
    catalog_cursor known = mirror_cursor(&world->mirror);
    json_t *address = json_pack("{ss sI si si si}", "world", world->name, "session", world->token, "names",
                                (int)known.names, "nodes", (int)known.nodes, "layouts", (int)known.layouts);
    if (json_object_update_new(arguments, address) == 0)
        return arguments;
    json_decref(arguments);
    return NULL;
}

json_t *world_offer_failover(const copse_world *world, json_t *arguments)
{
    if (client_host_count(world->client) < 2 || json_object_set_new(arguments, "may_fail_over", json_true()) == 0)
        return arguments;
    json_decref(arguments);
    return NULL;
}

copse_status world_take_terms(copse_world *world, json_t *terms)
{
    json_int_t most_actors, most_input_bytes;
    const char *up, *unit;

    if (json_unpack(terms, "{sI ss ss sI sI}", "session", &world->token, "up", &up, "unit", &unit, "most_actors",
                    &most_actors, "most_input_bytes", &most_input_bytes) != 0 ||
        most_input_bytes < (json_int_t)sizeof(order_head))
        return client_fail(world->client, COPSE_ERR_PROTOCOL, "the daemon's reply to the attach is malformed");
    world->up = term_find(up_axis_names, span_of(up)) == UP_Y ? UP_Y : UP_Z;
    world->unit = term_find(length_unit_names, span_of(unit)) == UNIT_M ? UNIT_M : UNIT_CM;
    world->most_actors = (uint32_t)most_actors;
    world->most_input_bytes = world->link.most_out = (size_t)most_input_bytes;
    return COPSE_OK;
}

/* ---- The link, and the descriptor that a game polls ---- */

static copse_status fail_to_connect(copse_client *client, const char *path)
{
    if (errno == ECONNREFUSED || errno == ENOENT)
        return client_fail(client, COPSE_ERR_NO_DAEMON, "no daemon at %s", client_folder(client));
    return client_fail(client, errno == EACCES ? COPSE_ERR_DENIED : COPSE_ERR_NO_DAEMON,
                       "no daemon admits this process at %s: %s", path,
                       errno ? strerror(errno) : "it closed the connection");
}

copse_status connection_get_ticket(copse_client *client, int64_t deadline, int *descriptor, json_int_t *ticket)
{
    struct sockaddr_un address;
    error err;
    if (!endpoint_address(client_folder(client), ENDPOINT_SESSIONS, &address, &err))
        return client_fail_with(client, &err);
    if (*descriptor < 0) {
        *descriptor = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
        if (*descriptor < 0)
            return client_fail(client, COPSE_ERR_SYSTEM, "cannot make a socket: %s", strerror(errno));
        if (connect(*descriptor, (const struct sockaddr *)&address, sizeof address) != 0)
            return fail_to_connect(client, address.sun_path);
    }
    if (!wait_readable(*descriptor, deadline))
        return client_fail(client, COPSE_ERR_TIMEOUT, "the daemon did not answer in time at %s", address.sun_path);
    errno = 0;
    return recv(*descriptor, ticket, sizeof *ticket, 0) == sizeof *ticket ? COPSE_OK
                                                                          : fail_to_connect(client, address.sun_path);
}

void connection_use_link(copse_world *world, int socket)
{
    world->link = link_open(socket, SIZE_MAX / 2, 0);
    world->linked = world->uses_link = true;
}

/* -1 during an outage. */
static int inner_descriptor(const copse_world *world)
{
    return world->linked ? world->link.socket : world->channel ? channel_descriptor(world->channel) : -1;
}

bool connection_watch(copse_world *world, error *err)
{
    return world->descriptor < 0 || inner_descriptor(world) < 0 ||
           epoll_ctl(world->descriptor, EPOLL_CTL_ADD, inner_descriptor(world),
                     &(struct epoll_event){.events = EPOLLIN}) == 0 ||
           FAIL(err, ERROR_SYSTEM, "cannot watch the session: %s", strerror(errno));
}

void connection_unwatch(copse_world *world)
{
    if (world->descriptor >= 0 && inner_descriptor(world) >= 0)
        epoll_ctl(world->descriptor, EPOLL_CTL_DEL, inner_descriptor(world), NULL);
}

int copse_tick_descriptor(copse_world *world)
{
    if (world->descriptor >= 0)
        return world->descriptor;
    world->descriptor = epoll_create1(EPOLL_CLOEXEC);
    if (world->descriptor >= 0 && !connection_watch(world, NULL)) {
        close(world->descriptor);
        world->descriptor = -1;
    }
    if (world->descriptor < 0)
        client_fail(world->client, COPSE_ERR_SYSTEM, "cannot make a descriptor: %s", strerror(errno));
    return world->descriptor;
}

bool connection_copy_sent_order(copse_world *world)
{
    sent_order *sent = &world->sent;
    if (sent->is_in_link)
        buffer_put(&sent->bytes, world->link.out.bytes + sizeof(link_head) + sent->bytes.size,
                   sent->size - sent->bytes.size);
    sent->is_in_link = false;
    return !sent->bytes.failed;
}
