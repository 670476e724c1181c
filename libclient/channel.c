/* A DEALER socket that connects once, and a monitor that tells how that went. It never connects again, so no request
 * can reach a later daemon than the one that it was meant for. */
#include "libclient/channel.h"

#include "libclient/client_state.h"
#include "libclient/headroom.h"
#include "libclient/probe.h"
#include "libclient/signals.h"
#include "libclient/wait.h"
#include "schema/wire/endpoint.h"
#include "schema/wire/envelope.h"
#include "schema/wire/tcp_traffic.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>
#include <zmq.h>

enum {
    /* Not -1: with that, a connection that fails at once would raise no event. */
    NEVER_RECONNECT_MS = INT32_MAX / 2,
    HEARTBEAT_SECONDS = 2,
    MOST_SILENT_HEARTBEATS = 8,
    /* How long the connections of a dying daemon may take to close, one after another, through a tunnel. */
    DYING_MICROS = 200000,
    HANDSHAKE_FAILURES =
        ZMQ_EVENT_HANDSHAKE_FAILED_NO_DETAIL | ZMQ_EVENT_HANDSHAKE_FAILED_PROTOCOL | ZMQ_EVENT_HANDSHAKE_FAILED_AUTH,
    ENDING_EVENTS = ZMQ_EVENT_CONNECT_RETRIED | ZMQ_EVENT_DISCONNECTED | HANDSHAKE_FAILURES,
    FOLLOWED_EVENTS = ENDING_EVENTS | ZMQ_EVENT_CONNECTED | ZMQ_EVENT_HANDSHAKE_SUCCEEDED,
};

struct channel {
    copse_client *client;
    const char *endpoint;
    void *socket, *monitor;
    int descriptor;      /* An epoll set of the two, and of the timer. */
    uint16_t ending;     /* The event that ended the connection, or 0. */
    bool admitted;       /* The handshake has succeeded. */
    const char *refusal; /* Why the daemon refused the handshake, once that is certain. */

    /* These are for TCP alone. */
    numeric_address peer;
    int connection; /* ZeroMQ's own descriptor, or -1 until it has connected. */
    int timer;      /* Expires once for each heartbeat; -1 for a folder. */
    tcp_traffic traffic;

    int64_t last_id;
    buffer outgoing;
    json_t *reply_header;
    zmq_msg_t reply_bytes;
};

static bool set_number(void *socket, int option, int value)
{
    return zmq_setsockopt(socket, option, &value, sizeof value) == 0;
}

static bool watch(const channel *line, int descriptor)
{
    return epoll_ctl(line->descriptor, EPOLL_CTL_ADD, descriptor, &(struct epoll_event){.events = EPOLLIN}) == 0;
}

static bool prepare_for_tcp(channel *line)
{
    void *socket = line->socket;
    const key_file *keys = &line->client->keys;
    const struct itimerspec beat = {{HEARTBEAT_SECONDS, 0}, {HEARTBEAT_SECONDS, 0}};
    line->timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
    /* With ZMQ_TCP_MAXRT the kernel notices a host that is gone, even while the game makes no calls. */
    return line->timer >= 0 && timerfd_settime(line->timer, 0, &beat, NULL) == 0 && watch(line, line->timer) &&
           set_number(socket, ZMQ_IPV6, line->peer.bytes.ss_family == AF_INET6) &&
           set_number(socket, ZMQ_HEARTBEAT_IVL, HEARTBEAT_SECONDS * 1000) &&
           set_number(socket, ZMQ_HEARTBEAT_TIMEOUT, 0) &&
           set_number(socket, ZMQ_TCP_MAXRT, HEARTBEAT_SECONDS * 1000 * MOST_SILENT_HEARTBEATS) &&
           (!keys->has_daemon_key || (zmq_setsockopt(socket, ZMQ_CURVE_SERVERKEY, keys->daemon_key, KEY_BYTES) == 0 &&
                                      zmq_setsockopt(socket, ZMQ_CURVE_PUBLICKEY, keys->public_key, KEY_BYTES) == 0 &&
                                      zmq_setsockopt(socket, ZMQ_CURVE_SECRETKEY, keys->secret_key, KEY_BYTES) == 0));
}

static bool watch_socket(const channel *line, void *socket)
{
    int descriptor;
    size_t size = sizeof descriptor;
    return zmq_getsockopt(socket, ZMQ_FD, &descriptor, &size) == 0 && watch(line, descriptor);
}

static bool connect_once(channel *line)
{
    copse_client *client = line->client;
    char monitor_address[48], tcp_address[ENDPOINT_TCP_BYTES];
    if (!client_folder(client))
        endpoint_of_address((const struct sockaddr *)&line->peer.bytes, line->peer.size, tcp_address);
    snprintf(monitor_address, sizeof monitor_address, "inproc://monitor-%" PRIu64, ++client->channels_opened);
    line->descriptor = epoll_create1(EPOLL_CLOEXEC);
    line->socket = line->descriptor < 0 ? NULL : zmq_socket(client->context, ZMQ_DEALER);
    line->monitor = line->socket ? zmq_socket(client->context, ZMQ_PAIR) : NULL;
    return line->monitor && set_number(line->socket, ZMQ_RECONNECT_IVL, NEVER_RECONNECT_MS) &&
           (client_folder(client) || prepare_for_tcp(line)) &&
           zmq_socket_monitor(line->socket, monitor_address, FOLLOWED_EVENTS) == 0 &&
           zmq_connect(line->monitor, monitor_address) == 0 && watch_socket(line, line->socket) &&
           watch_socket(line, line->monitor) &&
           zmq_connect(line->socket, client_folder(client) ? client->address : tcp_address) == 0;
}

static channel *connect_channel(copse_client *client, const numeric_address *peer, error *err)
{
    channel *line = malloc(sizeof *line);
    if (!line) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *line = (channel){.client = client, .endpoint = client->to->endpoint, .peer = *peer, .connection = -1, .timer = -1};
    zmq_msg_init(&line->reply_bytes);
    sigset_t before = signals_block();
    bool connected = connect_once(line);
    signals_restore(&before);
    if (connected)
        return line;
    error_set(err, ERROR_SYSTEM, "cannot connect to %s: %s", line->endpoint, zmq_strerror(errno));
    channel_close(line);
    return NULL;
}

/* Each channel looks the name up again, because a daemon may come back at another address. */
static bool find_peer(copse_client *client, numeric_address *peer, int64_t deadline, error *err)
{
    struct addrinfo *addresses = host_lookup_wait(&client->to->lookup, &client->to->tcp, deadline, err);
    if (!addresses)
        return false;
    *peer = probe_choose(addresses, deadline);
    freeaddrinfo(addresses);
    return true;
}

copse_status channel_open(copse_client *client, int64_t deadline, channel **opened)
{
    *opened = NULL;
    if (!client->aimed)
        return client_fail(client, COPSE_ERR_INVALID, CLIENT_NOT_AIMED);
    if (client_check_process(client))
        return COPSE_ERR_INVALID;
    error err;
    numeric_address peer = {0};
    if (headroom_for_channel(&err) && (client_folder(client) || find_peer(client, &peer, deadline, &err)))
        *opened = connect_channel(client, &peer, &err);
    return *opened ? COPSE_OK : client_fail_with(client, &err);
}

void channel_close(channel *line)
{
    if (!line)
        return;
    if (line->socket) {
        /* An event for a monitor that is closed would block ZeroMQ's thread. */
        zmq_socket_monitor(line->socket, NULL, 0);
        zmq_close(line->socket);
    }
    if (line->monitor)
        zmq_close(line->monitor);
    if (line->descriptor >= 0)
        close(line->descriptor);
    if (line->timer >= 0)
        close(line->timer);
    zmq_msg_close(&line->reply_bytes);
    json_decref(line->reply_header);
    buffer_free(&line->outgoing);
    free(line);
}

static bool receive_frame(void *socket, zmq_msg_t *frame)
{
    while (zmq_msg_recv(frame, socket, ZMQ_DONTWAIT) < 0)
        if (errno != EINTR)
            return false;
    return true;
}

/* An event is a frame with its 16-bit kind and a 32-bit value, and then a frame with the address. */
static void follow_monitor(channel *line)
{
    zmq_msg_t frame;
    zmq_msg_init(&frame);
    while (!line->ending && receive_frame(line->monitor, &frame)) {
        if (!zmq_msg_more(&frame))
            continue;
        uint16_t event;
        reader in = reader_of((span){zmq_msg_data(&frame), zmq_msg_size(&frame)});
        reader_copy(&in, &event, sizeof event);
        if (event == ZMQ_EVENT_CONNECTED)
            line->connection = (int)reader_u32(&in);
        line->admitted |= event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED;
        line->ending = event & ENDING_EVENTS;
    }
    zmq_msg_close(&frame);
}

static bool has_fallen_silent(const channel *line)
{
    return line->traffic.silent_checks >= MOST_SILENT_HEARTBEATS;
}

bool channel_is_dead(channel *line)
{
    follow_monitor(line);
    uint64_t beats;
    if (!line->ending && line->timer >= 0 && read(line->timer, &beats, sizeof beats) > 0) {
        tcp_traffic_check(&line->traffic, line->connection);
        line->ending = has_fallen_silent(line) ? ZMQ_EVENT_DISCONNECTED : 0;
    }
    return line->ending;
}

/* Makes the handshake once more. A daemon that drops it again, while it keeps the probe open, is alive and means it. */
static bool refuses_again(const channel *line, int probe, int64_t deadline)
{
    channel *second = connect_channel(line->client, &line->peer, NULL);
    if (!second)
        return false;
    /* Asking for the events also resets the socket's part of the descriptor. */
    do
        zmq_getsockopt(second->socket, ZMQ_EVENTS, &(int){0}, &(size_t){sizeof(int)});
    while (!channel_is_dead(second) && !second->admitted && wait_readable(second->descriptor, deadline));
    bool failed = second->ending & HANDSHAKE_FAILURES;
    channel_close(second);
    int64_t settled = clock_micros(CLOCK_MONOTONIC) + DYING_MICROS;
    return failed && !wait_readable(probe, settled < deadline ? settled : deadline);
}

/* A daemon hangs up without a word on a client that has the wrong key for it. So does a tunnel with no daemon behind
 * it, or a daemon that dies just then. This returns the cause in the first case, and NULL in the others. */
static const char *find_refusal(const channel *line, int64_t deadline)
{
    bool encrypted, has_key = line->client->keys.has_daemon_key;
    int probe = probe_open(&line->peer, deadline, &encrypted);
    if (probe < 0)
        return NULL;
    const char *cause = NULL;
    if (encrypted != has_key)
        cause = encrypted ? "it is encrypted, so it needs a key file" : "it is not encrypted, so it takes no key file";
    else if (refuses_again(line, probe, deadline))
        cause = encrypted ? "daemon_key in the key file is not its public key" : "it does not admit this user";
    close(probe);
    return cause;
}

static bool socket_is_forbidden(const copse_client *client)
{
    return client_folder(client) && access(client->address + strlen("ipc://"), W_OK) != 0 && errno == EACCES;
}

static copse_status fail_for_ending(const channel *line)
{
    copse_client *client = line->client;
    const char *where = line->endpoint;
    if (line->ending == ZMQ_EVENT_CONNECT_RETRIED
            ? socket_is_forbidden(client)
            : line->ending == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH && !client->keys.has_daemon_key)
        return client_fail(client, COPSE_ERR_DENIED, "%s admits only the daemon's user and its configured group",
                           where);
    if (line->ending == ZMQ_EVENT_CONNECT_RETRIED)
        return client_fail(client, COPSE_ERR_NO_DAEMON, "no daemon at %s", where);
    if (line->ending == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH)
        return client_fail(client, COPSE_ERR_DENIED, "the daemon at %s does not list this client's key", where);
    if (line->refusal)
        return client_fail(client, COPSE_ERR_DENIED, "the handshake with %s failed: %s", where, line->refusal);
    if (line->ending & HANDSHAKE_FAILURES)
        return client_fail(client, COPSE_ERR_NO_DAEMON, "no daemon at %s: the connection closed during the handshake",
                           where);
    if (has_fallen_silent(line))
        return client_fail(client, COPSE_ERR_NO_DAEMON, "the daemon at %s has been silent for %d s", where,
                           HEARTBEAT_SECONDS * MOST_SILENT_HEARTBEATS);
    return client_fail(client, COPSE_ERR_NO_DAEMON, "the daemon at %s has gone away%s", where,
                       client_folder(client) ? "" : ", or closed the connection after heartbeat_seconds of silence");
}

static copse_status check_size(copse_client *client, size_t header_size, size_t bytes_size)
{
    if (header_size > ENVELOPE_MOST_REQUEST_BYTES)
        return client_fail(client, COPSE_ERR_LIMIT, "a request's arguments are over the limit of %d bytes",
                           ENVELOPE_MOST_REQUEST_BYTES);
    if (bytes_size > client->most_request_bytes)
        return client_fail(client, COPSE_ERR_LIMIT,
                           "a request of %zu bytes is over the daemon's limit of %" PRIu64 " (limits.request_mib)",
                           bytes_size, client->most_request_bytes);
    return COPSE_OK;
}

static bool send_frame(void *socket, zmq_msg_t *frame, int flags)
{
    while (zmq_msg_send(frame, socket, flags | ZMQ_DONTWAIT) < 0)
        if (errno != EINTR)
            return false;
    return true;
}

static bool fill_frame(zmq_msg_t *frame, span bytes)
{
    if (zmq_msg_init_size(frame, bytes.size) != 0) {
        zmq_msg_init(frame);
        return false;
    }
    if (bytes.size)
        memcpy(zmq_msg_data(frame), bytes.bytes, bytes.size);
    return true;
}

/* Both frames are made first, so that half a message is never left in the socket. */
static copse_status send_frames(channel *line, span bytes)
{
    zmq_msg_t header, bulk;
    bool filled = fill_frame(&header, buffer_span(&line->outgoing));
    filled &= fill_frame(&bulk, bytes);
    bool sent = filled && send_frame(line->socket, &header, bytes.size ? ZMQ_SNDMORE : 0) &&
                (!bytes.size || send_frame(line->socket, &bulk, 0));
    zmq_msg_close(&header);
    zmq_msg_close(&bulk);
    if (sent)
        return COPSE_OK;
    if (!filled)
        return client_fail(line->client, COPSE_ERR_MEMORY, "out of memory");
    /* A handshake that has failed already is reported by the wait for the reply, which has time to find out why. */
    if (channel_is_dead(line))
        return line->ending & HANDSHAKE_FAILURES ? COPSE_OK : fail_for_ending(line);
    return client_fail(line->client, COPSE_ERR_TIMEOUT, "the daemon at %s takes no more requests", line->endpoint);
}

copse_status channel_send(channel *line, const char *operation, json_t *arguments, span bytes)
{
    copse_client *client = line->client;
    request_envelope envelope = {++line->last_id, client->name, operation, arguments};
    buffer_clear(&line->outgoing);
    bool written = envelope_write_request(&envelope, &line->outgoing);
    json_decref(arguments);
    if (!written)
        return client_fail(client, COPSE_ERR_MEMORY, "%s: out of memory, or a text is not UTF-8", operation);
    if (line->ending)
        return fail_for_ending(line);
    copse_status status = client_check_process(client);
    status = status ? status : check_size(client, line->outgoing.size, bytes.size);
    return status ? status : send_frames(line, bytes);
}

static copse_status accept_reply(channel *line, span header, zmq_msg_t *bulk, client_reply *reply)
{
    error err;
    reply_envelope envelope;
    json_t *parsed = envelope_read_reply(header, &envelope, &err);
    if (!parsed)
        return client_fail_with(line->client, &err);
    if (envelope.id != line->last_id) {
        json_decref(parsed);
        return COPSE_OK;
    }
    json_decref(line->reply_header);
    line->reply_header = parsed;
    zmq_msg_move(&line->reply_bytes, bulk);
    if (envelope.code)
        return client_fail_at_length(line->client, (copse_status)envelope.code, envelope.message);
    *reply = (client_reply){envelope.result, {zmq_msg_data(&line->reply_bytes), zmq_msg_size(&line->reply_bytes)}};
    return COPSE_OK;
}

/* Reads until the awaited reply, dropping those to requests that were given up. */
static copse_status receive(channel *line, client_reply *reply)
{
    copse_status status = COPSE_OK;
    zmq_msg_t header;
    zmq_msg_init(&header);
    while (!status && !reply->result && receive_frame(line->socket, &header)) {
        zmq_msg_t bulk;
        zmq_msg_init(&bulk);
        for (bool more = zmq_msg_more(&header); more;)
            more = receive_frame(line->socket, &bulk) && zmq_msg_more(&bulk);
        status = accept_reply(line, (span){zmq_msg_data(&header), zmq_msg_size(&header)}, &bulk, reply);
        zmq_msg_close(&bulk);
    }
    zmq_msg_close(&header);
    return status;
}

copse_status channel_poll(channel *line, client_reply *reply)
{
    *reply = (client_reply){0};
    copse_status status = receive(line, reply);
    if (status || reply->result || !channel_is_dead(line))
        return status;
    /* The reply may have come just before the end. */
    status = receive(line, reply);
    return status || reply->result ? status : fail_for_ending(line);
}

copse_status channel_wait(channel *line, int64_t deadline, client_reply *reply)
{
    for (;;) {
        copse_status status = channel_poll(line, reply);
        if (status == COPSE_ERR_NO_DAEMON && (line->ending & HANDSHAKE_FAILURES) && !client_folder(line->client)) {
            line->refusal = find_refusal(line, deadline);
            return fail_for_ending(line);
        }
        if (status || reply->result)
            return status;
        if (!wait_readable(line->descriptor, deadline))
            return client_fail(line->client, COPSE_ERR_TIMEOUT, "the daemon at %s did not answer within %u ms",
                               line->endpoint, line->client->timeout_ms);
    }
}

int channel_descriptor(const channel *line)
{
    return line->descriptor;
}
