#include "daemon/server/server.h"

#include "daemon/base/access.h"
#include "daemon/server/curve_auth.h"
#include "daemon/server/zmq_request.h"
#include "schema/wire/endpoint.h"
#include "schema/wire/envelope.h"

#include <errno.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LAST_REPLIES_MS = 200,
    BACKLOG = 1024,
    QUEUED_PER_CLIENT = 64,
    REQUESTS_PER_TURN = 64,
    SPARE_REQUESTS = 4096 /* Unanswered ones, beyond two for each session. */
};

/* A ROUTER is not told when a peer leaves, but its monitor is, and both know the peer's descriptor. */
typedef struct listener {
    void *socket, *monitor;
    ARRAY(uint64_t) connections; /* By descriptor; 0 for none. */
} listener;

struct server {
    const settings *settings;
    void *context, *gate;
    listener local, tcp;
    struct sockaddr_un local_address;
    bool bound;
    char tcp_address[320];
    reply_queue replies;
    server_handler handler;
    uint64_t last_connection;
    quota unanswered;
};

static bool set_number(void *socket, int option, int value)
{
    return zmq_setsockopt(socket, option, &value, sizeof value) == 0;
}

static bool open_listener(server *front, listener *door, const char *monitor_address, error *err)
{
    /* A larger frame costs its sender the connection. libcopse knows the limit and stays below it. */
    int64_t most_bytes = (int64_t)front->settings->most_request_bytes + ENVELOPE_MOST_REQUEST_BYTES;
    door->socket = zmq_socket(front->context, ZMQ_ROUTER);
    door->monitor = zmq_socket(front->context, ZMQ_PAIR);
    bool opened = door->socket && door->monitor && set_number(door->socket, ZMQ_ROUTER_MANDATORY, 1) &&
                  set_number(door->socket, ZMQ_LINGER, LAST_REPLIES_MS) &&
                  set_number(door->socket, ZMQ_BACKLOG, BACKLOG) &&
                  set_number(door->socket, ZMQ_RCVHWM, QUEUED_PER_CLIENT) &&
                  set_number(door->socket, ZMQ_SNDHWM, QUEUED_PER_CLIENT) && set_number(door->monitor, ZMQ_RCVHWM, 0) &&
                  zmq_setsockopt(door->socket, ZMQ_MAXMSGSIZE, &most_bytes, sizeof most_bytes) == 0 &&
                  zmq_socket_monitor(door->socket, monitor_address, ZMQ_EVENT_ACCEPTED | ZMQ_EVENT_DISCONNECTED) == 0 &&
                  zmq_connect(door->monitor, monitor_address) == 0;
    return opened || FAIL(err, ERROR_SYSTEM, "cannot make a socket: %s", zmq_strerror(errno));
}

static void close_listener(listener *door)
{
    if (door->socket) {
        zmq_socket_monitor(door->socket, NULL, 0);
        zmq_close(door->socket);
    }
    if (door->monitor)
        zmq_close(door->monitor);
    ARRAY_FREE(door->connections);
}

static bool bind_listener(const listener *door, const char *address, error *err)
{
    return zmq_bind(door->socket, address) == 0 ||
           FAIL(err, ERROR_SYSTEM, "cannot listen on %s: %s", address, zmq_strerror(errno));
}

static bool listen_locally(server *front, error *err)
{
    if (!endpoint_address(front->settings->state, ENDPOINT_REQUESTS, &front->local_address, err))
        return false;
    const char *path = front->local_address.sun_path;
    struct stat old;
    if (lstat(path, &old) == 0 && !S_ISSOCK(old.st_mode))
        return FAIL(err, ERROR_CONFLICT, "%s is in the way: it is not a socket", path);
    char address[sizeof front->local_address.sun_path + sizeof "ipc://"];
    snprintf(address, sizeof address, "ipc://%s", path);
    front->bound =
        open_listener(front, &front->local, "inproc://local", err) && bind_listener(&front->local, address, err);
    return front->bound && access_guard_socket(front->settings, path, err);
}

static bool listen_on_tcp(server *front, error *err)
{
    const settings *chosen = front->settings;
    if (!open_listener(front, &front->tcp, "inproc://tcp", err))
        return false;
    void *socket = front->tcp.socket;
    int silence_ms = (int)(chosen->heartbeat_micros / 1000);
    set_number(socket, ZMQ_HEARTBEAT_IVL, silence_ms / 4);
    set_number(socket, ZMQ_HEARTBEAT_TIMEOUT, silence_ms - silence_ms / 4);
    set_number(socket, ZMQ_IPV6, strchr(chosen->listen, '[') != NULL);
    if (chosen->key_file && !(front->gate = gate_open(front->context, socket, chosen, err)))
        return false;
    if (!bind_listener(&front->tcp, chosen->listen, err))
        return false;
    zmq_getsockopt(socket, ZMQ_LAST_ENDPOINT, front->tcp_address, &(size_t){sizeof front->tcp_address});
    if (front->gate)
        log_info("listening on %s, encrypted", front->tcp_address);
    else
        log_warning("listening on %s without keys: every user of this machine has full access", front->tcp_address);
    return true;
}

server *server_open(const settings *chosen, error *err)
{
    server *front = malloc(sizeof *front);
    if (!front) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *front = (server){.settings = chosen,
                      .context = zmq_ctx_new(),
                      .unanswered.most_full = 2 * chosen->most_sessions + SPARE_REQUESTS,
                      .replies = {.lock = PTHREAD_MUTEX_INITIALIZER, .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)}};
    if (!front->context || front->replies.bell < 0 || zmq_ctx_set(front->context, ZMQ_BLOCKY, false) != 0)
        error_set(err, ERROR_SYSTEM, "cannot start ZeroMQ: %s", zmq_strerror(errno));
    else if (listen_locally(front, err) && (!chosen->listen || listen_on_tcp(front, err)))
        return front;
    server_close(front);
    return NULL;
}

const char *server_tcp_address(const server *front)
{
    return front->tcp.socket ? front->tcp_address : NULL;
}

static void note_event(server *front, listener *door, uint16_t event, uint32_t descriptor)
{
    while (door->connections.count <= descriptor)
        if (!ARRAY_PUSH(door->connections, 0))
            return;
    uint64_t *connection = &door->connections.items[descriptor];
    if (*connection)
        front->handler.connection_closed(front->handler.context, *connection);
    *connection = event == ZMQ_EVENT_ACCEPTED ? ++front->last_connection : 0;
}

static void follow_connections(server *front, listener *door)
{
    char frame[6];
    while (zmq_recv(door->monitor, frame, sizeof frame, ZMQ_DONTWAIT) == sizeof frame) {
        uint16_t event;
        uint32_t descriptor;
        memcpy(&event, frame, sizeof event);
        memcpy(&descriptor, frame + sizeof event, sizeof descriptor);
        zmq_recv(door->monitor, frame, sizeof frame, 0); /* The address, which follows at once. */
        note_event(front, door, event, descriptor);
    }
}

static void admit(server *front, listener *door, exchange *call)
{
    /* A connection's event is sent before its first message. */
    follow_connections(front, door);
    uint32_t descriptor = (uint32_t)zmq_msg_get(&call->header, ZMQ_SRCFD);
    request *asked = &call->asked;
    asked->connection = descriptor < door->connections.count ? door->connections.items[descriptor] : 0;
    asked->local = door == &front->local;
    asked->read_only = !asked->local && front->gate && !gate_gave_full_access(&call->header);
    if (!exchange_parse(call, front->settings->most_request_bytes))
        return;
    error err;
    call->counted = asked->connection ? quota_take(&front->unanswered, asked, &err)
                                      : FAIL(&err, ERROR_SESSION_ENDED, "the connection has closed");
    if (call->counted)
        front->handler.route(front->handler.context, asked);
    else
        request_fail(asked, &err);
}

static void serve_listener(server *front, listener *door, const zmq_pollitem_t *socket_and_monitor)
{
    exchange *call;
    if (socket_and_monitor[0].revents)
        for (int i = 0; i < REQUESTS_PER_TURN && (call = exchange_receive(door->socket, &front->replies)); i++)
            admit(front, door, call);
    if (socket_and_monitor[1].revents)
        follow_connections(front, door);
}

void server_run(server *front, server_handler handler, int stop_descriptor)
{
    enum { STOP, BELL, LOCAL, LOCAL_MONITOR, TCP, TCP_MONITOR, GATE, ITEMS };
    zmq_pollitem_t items[ITEMS] = {
        [STOP] = {.fd = stop_descriptor},          [BELL] = {.fd = front->replies.bell},
        [LOCAL] = {.socket = front->local.socket}, [LOCAL_MONITOR] = {.socket = front->local.monitor},
        [TCP] = {.socket = front->tcp.socket},     [TCP_MONITOR] = {.socket = front->tcp.monitor},
        [GATE] = {.socket = front->gate}};
    int count = front->gate ? ITEMS : front->tcp.socket ? GATE : TCP;
    for (int i = 0; i < count; i++)
        items[i].events = ZMQ_POLLIN;
    front->handler = handler;
    while (!items[STOP].revents) {
        if (zmq_poll(items, count, -1) < 0)
            continue;
        if (items[BELL].revents)
            replies_send(&front->replies, &front->unanswered);
        if (items[GATE].revents)
            gate_serve(front->gate, front->settings);
        serve_listener(front, &front->local, &items[LOCAL]);
        serve_listener(front, &front->tcp, &items[TCP]);
    }
}

void server_close(server *front)
{
    if (!front)
        return;
    replies_send(&front->replies, &front->unanswered);
    close_listener(&front->local);
    close_listener(&front->tcp);
    if (front->gate)
        zmq_close(front->gate);
    if (front->context)
        zmq_ctx_term(front->context);
    if (front->bound)
        unlink(front->local_address.sun_path);
    if (front->replies.bell >= 0)
        close(front->replies.bell);
    free(front);
}
