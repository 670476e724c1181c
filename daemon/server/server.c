#include "daemon/server/server.h"

#include "daemon/base/access.h"
#include "daemon/base/descriptors.h"
#include "daemon/base/process_watch.h"
#include "daemon/server/tcp_peers.h"
#include "daemon/server/zap.h"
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
    NO_HIGH_WATER_MARK = 0, /* See flow_control.h. */
    REQUESTS_PER_TURN = 64,
    SPARE_REQUESTS = 4096 /* Unanswered ones, beyond two for each session. */
};

/* A ROUTER is not told when a peer leaves, but its monitor is, and both know the peer's descriptor. */
struct listener {
    void *socket, *monitor;
    ARRAY(uint64_t) connections; /* By descriptor; 0 for none. */
};

struct server {
    const struct settings *settings;
    void *context, *zap;
    struct listener local, tcp;
    process_watch *local_peers;
    tcp_peers tcp_peers;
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

static bool open_listener(struct server *server, struct listener *listener, const char *monitor_address, error *err)
{
    /* A larger frame costs its sender the connection. libcopse knows the limit and stays below it. */
    int64_t most_bytes = (int64_t)server->settings->most_request_bytes + ENVELOPE_MOST_REQUEST_BYTES;
    listener->socket = zmq_socket(server->context, ZMQ_ROUTER);
    listener->monitor = zmq_socket(server->context, ZMQ_PAIR);
    bool opened =
        listener->socket && listener->monitor && set_number(listener->socket, ZMQ_ROUTER_MANDATORY, 1) &&
        set_number(listener->socket, ZMQ_LINGER, LAST_REPLIES_MS) &&
        set_number(listener->socket, ZMQ_BACKLOG, BACKLOG) &&
        set_number(listener->socket, ZMQ_RCVHWM, NO_HIGH_WATER_MARK) &&
        set_number(listener->socket, ZMQ_SNDHWM, NO_HIGH_WATER_MARK) && set_number(listener->monitor, ZMQ_RCVHWM, 0) &&
        zmq_setsockopt(listener->socket, ZMQ_MAXMSGSIZE, &most_bytes, sizeof most_bytes) == 0 &&
        zmq_socket_monitor(listener->socket, monitor_address, ZMQ_EVENT_ACCEPTED | ZMQ_EVENT_DISCONNECTED) == 0 &&
        zmq_connect(listener->monitor, monitor_address) == 0;
    return opened || FAIL(err, ERROR_SYSTEM, "cannot make a socket: %s", zmq_strerror(errno));
}

static void close_listener(struct listener *listener)
{
    if (listener->socket) {
        zmq_socket_monitor(listener->socket, NULL, 0);
        zmq_close(listener->socket);
    }
    if (listener->monitor)
        zmq_close(listener->monitor);
    ARRAY_FREE(listener->connections);
}

static bool bind_listener(const struct listener *listener, const char *address, error *err)
{
    return zmq_bind(listener->socket, address) == 0 ||
           FAIL(err, ERROR_SYSTEM, "cannot listen on %s: %s", address, zmq_strerror(errno));
}

static bool listen_locally(struct server *server, error *err)
{
    if (!endpoint_address(server->settings->state, ENDPOINT_REQUESTS, &server->local_address, err))
        return false;
    if (!(server->local_peers = process_watch_open()))
        return FAIL(err, ERROR_SYSTEM, "cannot watch the clients' processes: %m");
    const char *path = server->local_address.sun_path;
    struct stat old;
    if (lstat(path, &old) == 0 && !S_ISSOCK(old.st_mode))
        return FAIL(err, ERROR_CONFLICT, "%s is in the way: it is not a socket", path);
    char address[sizeof server->local_address.sun_path + sizeof "ipc://"];
    snprintf(address, sizeof address, "ipc://%s", path);
    server->bound =
        open_listener(server, &server->local, "inproc://local", err) && bind_listener(&server->local, address, err);
    return server->bound && access_guard_socket(server->settings, path, err);
}

static bool listen_on_tcp(struct server *server, error *err)
{
    const struct settings *settings = server->settings;
    if (!open_listener(server, &server->tcp, "inproc://tcp", err))
        return false;
    void *socket = server->tcp.socket;
    /* ZeroMQ only sends the heartbeats: see tcp_traffic.h. */
    set_number(socket, ZMQ_HEARTBEAT_IVL, (int)(settings->heartbeat_micros / 1000 / TCP_CHECKS_PER_SILENCE));
    set_number(socket, ZMQ_HEARTBEAT_TIMEOUT, 0);
    set_number(socket, ZMQ_IPV6, strchr(settings->listen, '[') != NULL);
    if (!tcp_peers_open(&server->tcp_peers, settings, err) ||
        !(server->zap = zap_open(server->context, socket, settings, err)))
        return false;
    if (!bind_listener(&server->tcp, settings->listen, err))
        return false;
    zmq_getsockopt(socket, ZMQ_LAST_ENDPOINT, server->tcp_address, &(size_t){sizeof server->tcp_address});
    log_info("listening on %s, %s", server->tcp_address, settings->key_file ? "encrypted" : "without keys");
    return true;
}

struct server *server_open(const struct settings *settings, error *err)
{
    struct server *server = malloc(sizeof *server);
    if (!server) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *server =
        (struct server){.settings = settings,
                        .context = zmq_ctx_new(),
                        .unanswered.most_full = 2 * settings->most_sessions + SPARE_REQUESTS,
                        .replies = {.lock = PTHREAD_MUTEX_INITIALIZER, .bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)}};
    flow_open(settings, server->replies.bell);
    if (!server->context || server->replies.bell < 0 || zmq_ctx_set(server->context, ZMQ_BLOCKY, false) != 0)
        error_set(err, ERROR_SYSTEM, "cannot start ZeroMQ: %s", zmq_strerror(errno));
    else if (listen_locally(server, err) && (!settings->listen || listen_on_tcp(server, err)))
        return server;
    server_close(server);
    return NULL;
}

const char *server_tcp_address(const struct server *server)
{
    return server->tcp.socket ? server->tcp_address : NULL;
}

static void note_event(struct server *server, struct listener *listener, uint16_t event, uint32_t descriptor)
{
    while (listener->connections.count <= descriptor)
        if (!ARRAY_PUSH(listener->connections, 0))
            return;
    uint64_t *connection = &listener->connections.items[descriptor];
    if (*connection)
        server->handler.connection_closed(server->handler.context, *connection);
    *connection = event == ZMQ_EVENT_ACCEPTED ? ++server->last_connection : 0;
    if (listener == &server->local && *connection)
        process_watch_add(server->local_peers, (int)descriptor);
    if (listener == &server->tcp)
        (*connection ? tcp_peers_add : tcp_peers_remove)(&server->tcp_peers, descriptor);
}

static void follow_connections(struct server *server, struct listener *listener)
{
    char frame[6];
    while (zmq_recv(listener->monitor, frame, sizeof frame, ZMQ_DONTWAIT) == sizeof frame) {
        uint16_t event;
        uint32_t descriptor;
        memcpy(&event, frame, sizeof event);
        memcpy(&descriptor, frame + sizeof event, sizeof descriptor);
        zmq_recv(listener->monitor, frame, sizeof frame, 0); /* The address, which follows at once. */
        note_event(server, listener, event, descriptor);
    }
}

static void answer_handshakes(struct server *server)
{
    for (zap_request asked; zap_receive(server->zap, &asked);) {
        /* A connection's event is sent before its handshake. */
        follow_connections(server, &server->tcp);
        if (server->settings->key_file)
            zap_answer_by_key(server->zap, &asked, server->settings);
        else
            zap_answer_with_stamp(server->zap, &asked, tcp_peers_stamp(&server->tcp_peers));
    }
}

static void admit(struct server *server, struct listener *listener, zmq_request *call)
{
    /* A connection's event is sent before its first message. */
    follow_connections(server, listener);
    uint32_t descriptor = (uint32_t)zmq_msg_get(&call->header, ZMQ_SRCFD);
    struct request *request = &call->request;
    request->connection = descriptor < listener->connections.count ? listener->connections.items[descriptor] : 0;
    request->local = listener == &server->local;
    request->read_only = !request->local && server->settings->key_file && !zap_gave_full_access(&call->header);
    if (!zmq_request_parse(call, server->settings->most_request_bytes))
        return;
    error err;
    if (!request->local && !server->settings->key_file &&
        !tcp_peers_admit_message(&server->tcp_peers, descriptor, zap_stamp_of(&call->header), &err)) {
        request_fail(request, &err);
        return;
    }
    bool needs_room = flow_was_turned_away(call->flow) || strcmp(request->operation, "session.attach") == 0;
    if (needs_room && !descriptors_check_room(&err)) {
        request_fail(request, &err);
        return;
    }
    call->counted = request->connection ? quota_take(&server->unanswered, request, &err)
                                        : FAIL(&err, ERROR_SESSION_ENDED, "the connection has closed");
    if (call->counted)
        server->handler.route(server->handler.context, request);
    else
        request_fail(request, &err);
}

/* Returns whether the socket has no more. */
static bool take_requests(struct server *server, struct listener *listener)
{
    for (int i = 0; listener->socket && i < REQUESTS_PER_TURN; i++) {
        zmq_request *call = zmq_request_receive(listener->socket, &server->replies);
        if (!call)
            return errno == EAGAIN;
        admit(server, listener, call);
    }
    return !listener->socket;
}

static void serve_listener(struct server *server, struct listener *listener, const zmq_pollitem_t *socket_and_monitor)
{
    if (socket_and_monitor[0].revents)
        take_requests(server, listener);
    if (socket_and_monitor[1].revents)
        follow_connections(server, listener);
}

static void review_held_connections(struct server *server)
{
    if (!flow_begin_review())
        return;
    bool local_is_empty = take_requests(server, &server->local);
    if (take_requests(server, &server->tcp) && local_is_empty)
        flow_end_review();
    else
        eventfd_write(server->replies.bell, 1);
}

void server_run(struct server *server, server_handler handler, int stop_descriptor)
{
    enum { STOP, BELL, LOCAL, LOCAL_MONITOR, LOCAL_DEATHS, TCP, TCP_MONITOR, TCP_TIMER, ZAP, ITEMS };
    zmq_pollitem_t items[ITEMS] = {[STOP] = {.fd = stop_descriptor},
                                   [BELL] = {.fd = server->replies.bell},
                                   [LOCAL] = {.socket = server->local.socket},
                                   [LOCAL_MONITOR] = {.socket = server->local.monitor},
                                   [LOCAL_DEATHS] = {.fd = process_watch_descriptor(server->local_peers)},
                                   [TCP] = {.socket = server->tcp.socket},
                                   [TCP_MONITOR] = {.socket = server->tcp.monitor},
                                   [TCP_TIMER] = {.fd = server->tcp_peers.timer},
                                   [ZAP] = {.socket = server->zap}};
    int count = server->tcp.socket ? ITEMS : TCP;
    for (int i = 0; i < count; i++)
        items[i].events = ZMQ_POLLIN;
    server->handler = handler;
    while (!items[STOP].revents) {
        if (zmq_poll(items, count, -1) < 0)
            continue;
        if (items[BELL].revents)
            replies_send(&server->replies, &server->unanswered);
        if (items[LOCAL_DEATHS].revents)
            process_watch_serve(server->local_peers);
        if (items[TCP_TIMER].revents)
            tcp_peers_check(&server->tcp_peers);
        if (items[ZAP].revents)
            answer_handshakes(server);
        serve_listener(server, &server->local, &items[LOCAL]);
        serve_listener(server, &server->tcp, &items[TCP]);
        review_held_connections(server);
    }
}

void server_close(struct server *server)
{
    if (!server)
        return;
    replies_send(&server->replies, &server->unanswered);
    close_listener(&server->local);
    close_listener(&server->tcp);
    process_watch_close(server->local_peers);
    tcp_peers_close(&server->tcp_peers);
    if (server->zap)
        zmq_close(server->zap);
    if (server->context)
        zmq_ctx_term(server->context);
    flow_close();
    if (server->bound)
        unlink(server->local_address.sun_path);
    if (server->replies.bell >= 0)
        close(server->replies.bell);
    free(server);
}
