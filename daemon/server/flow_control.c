#include "daemon/server/flow_control.h"

#include "core/base/array.h"
#include "core/base/clock.h"
#include "core/base/limits.h"
#include "daemon/base/descriptors.h"
#include "daemon/server/tcp_peers.h"
#include "schema/wire/envelope.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_UNREAD_MIB = 256, SMALL_REPLY_BYTES = 1024, ALWAYS_QUEUED_FRAMES = 128 };
/* Beside the answers to the daemon's heartbeats, a client may send this many of its own in a second. */
enum { CLIENT_HEARTBEATS_PER_SECOND = 20 };

typedef enum flow_state { FLOWING, HELD, UNDER_REVIEW, CUT_OFF } flow_state;

struct flow {
    flow_state state;
    zmtp_scan scan;
    frame_count waiting;    /* Received and not yet taken. Heartbeats stay in it until a review. */
    frame_count since_take; /* Received since the last message was taken. */
    int64_t taken_at;
    atomic_bool turned_away;
    atomic_size_t unread_frames, unread_bytes;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Of this group, and of all in a flow that is not atomic. */
static ARRAY(flow *) by_descriptor;
static uint32_t held_count;
static uint64_t most_bytes;
static int64_t micros_per_heartbeat;
static int server_bell = -1;

/* ZeroMQ has one thread for I/O, which reads only from the connections that it has accepted. */
static _Thread_local bool is_zmq_thread;

void flow_open(const struct settings *settings, int bell)
{
    pthread_mutex_lock(&lock);
    /* A header, and bytes that are far enough over their own limit to be refused by name, with room for encryption. */
    most_bytes = settings->most_request_bytes + (uint64_t)3 * ENVELOPE_MOST_REQUEST_BYTES;
    micros_per_heartbeat =
        MICROS_PER_SECOND /
        (CLIENT_HEARTBEATS_PER_SECOND + TCP_CHECKS_PER_SILENCE * MICROS_PER_SECOND / settings->heartbeat_micros);
    server_bell = bell;
    pthread_mutex_unlock(&lock);
}

void flow_close(void)
{
    ARRAY_EACH (each, by_descriptor)
        free(*each);
    ARRAY_FREE(by_descriptor);
    held_count = 0;
}

static flow *find_flow(int descriptor)
{
    return (uint32_t)descriptor < by_descriptor.count ? by_descriptor.items[descriptor] : NULL;
}

static bool is_held(const flow *connection)
{
    return connection->state == HELD || connection->state == UNDER_REVIEW;
}

static void set_state(flow *connection, flow_state state)
{
    held_count -= is_held(connection);
    connection->state = state;
    held_count += is_held(connection);
}

static bool is_over_limit(frame_count count)
{
    return count.frames > FLOW_MOST_FRAMES || count.bytes > most_bytes;
}

/* ---- ZeroMQ's thread ---- */

/* What the last connection has left waiting stays counted, or a client could get ahead by connecting again and again.
 */
static bool begin_flow(int descriptor, bool turned_away)
{
    while (by_descriptor.count <= (uint32_t)descriptor)
        if (!ARRAY_PUSH(by_descriptor, NULL))
            return false;
    flow **place = &by_descriptor.items[descriptor];
    if (!*place && !(*place = calloc(1, sizeof **place)))
        return false;
    set_state(*place, FLOWING);
    (*place)->scan = (zmtp_scan){0};
    (*place)->since_take = (frame_count){0};
    (*place)->taken_at = clock_micros(CLOCK_MONOTONIC);
    (*place)->turned_away = turned_away;
    return true;
}

int flow_accept4(int listener, struct sockaddr *address, socklen_t *size, int flags)
{
    /* The daemon's only other listener, that of sessions, is SOCK_SEQPACKET. */
    int type = 0;
    getsockopt(listener, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type});
    if (type != SOCK_STREAM)
        return (int)syscall(SYS_accept4, listener, address, size, flags);
    is_zmq_thread = true;
    bool turned_away = false;
    int descriptor = descriptors_accept(listener, address, size, flags, &turned_away);
    if (descriptor < 0)
        return -1;
    pthread_mutex_lock(&lock);
    bool begun = begin_flow(descriptor, turned_away);
    pthread_mutex_unlock(&lock);
    if (begun)
        return descriptor;
    close(descriptor);
    errno = ECONNABORTED;
    return -1;
}

/* By the time that ZeroMQ asks for more, it has passed on every message that its last read completed. */
static flow_state state_before_read(flow *connection)
{
    if (connection->unread_frames > FLOW_MOST_UNREAD_FRAMES && connection->state != CUT_OFF) {
        log_warning("closed a connection that had left over %d frames of replies unread", FLOW_MOST_UNREAD_FRAMES);
        set_state(connection, CUT_OFF);
    }
    if (connection->state == FLOWING && is_over_limit(connection->waiting)) {
        set_state(connection, HELD);
        eventfd_write(server_bell, 1);
    }
    return connection->state;
}

static bool count_received(flow *connection, span received)
{
    frame_count added = {0};
    pthread_mutex_lock(&lock);
    bool understood = zmtp_scan_bytes(&connection->scan, received, &added);
    connection->waiting.frames += added.frames;
    connection->waiting.bytes += added.bytes;
    connection->since_take.frames += added.frames - added.commands;
    connection->since_take.bytes += added.bytes;
    pthread_mutex_unlock(&lock);
    return understood;
}

ssize_t flow_recv(int descriptor, void *bytes, size_t size, int flags)
{
    if (!is_zmq_thread)
        return recvfrom(descriptor, bytes, size, flags, NULL, NULL);
    pthread_mutex_lock(&lock);
    flow *connection = find_flow(descriptor);
    flow_state state = connection ? state_before_read(connection) : FLOWING;
    pthread_mutex_unlock(&lock);
    if (state == CUT_OFF)
        return 0;
    if (state != FLOWING) {
        /* The descriptor stays readable, so ZeroMQ asks again as soon as it has served the others. */
        sched_yield();
        errno = EAGAIN;
        return -1;
    }
    ssize_t got = recvfrom(descriptor, bytes, size, flags, NULL, NULL);
    return got <= 0 || !connection || count_received(connection, (span){bytes, (size_t)got}) ? got : 0;
}

/* ---- Requests ---- */

static uint64_t reduced(uint64_t count, uint64_t by)
{
    return count > by ? count - by : 0;
}

flow *flow_take(int descriptor, frame_count taken)
{
    pthread_mutex_lock(&lock);
    flow *connection = find_flow(descriptor);
    if (connection) {
        connection->since_take = (frame_count){0};
        connection->taken_at = clock_micros(CLOCK_MONOTONIC);
        /* While a review is due nobody gains room, so the sockets run empty however busy the clients are. */
        if (!held_count)
            connection->waiting = (frame_count){.frames = reduced(connection->waiting.frames, taken.frames),
                                                .bytes = reduced(connection->waiting.bytes, taken.bytes)};
    }
    pthread_mutex_unlock(&lock);
    return connection;
}

bool flow_was_turned_away(const flow *connection)
{
    return connection && connection->turned_away;
}

bool flow_begin_review(void)
{
    pthread_mutex_lock(&lock);
    bool any = held_count;
    for (uint32_t i = 0; any && i < by_descriptor.count; i++)
        if (by_descriptor.items[i] && by_descriptor.items[i]->state == HELD)
            set_state(by_descriptor.items[i], UNDER_REVIEW);
    pthread_mutex_unlock(&lock);
    return any;
}

static void review(flow *connection, int64_t now)
{
    /* Encrypted heartbeats look like any short frame, but they come slowly. */
    if (connection->since_take.frames <= (uint64_t)((now - connection->taken_at) / micros_per_heartbeat)) {
        connection->since_take.frames = 0;
        connection->taken_at = now;
    }
    connection->waiting = connection->since_take;
    bool too_long = is_over_limit(connection->waiting);
    if (too_long)
        log_warning("closed a connection whose message had over %d frames, or was over limits.request_mib",
                    FLOW_MOST_FRAMES);
    set_state(connection, too_long ? CUT_OFF : FLOWING);
}

void flow_end_review(void)
{
    int64_t now = clock_micros(CLOCK_MONOTONIC);
    pthread_mutex_lock(&lock);
    ARRAY_EACH (each, by_descriptor)
        if (*each && (*each)->state == UNDER_REVIEW)
            review(*each, now);
    pthread_mutex_unlock(&lock);
}

/* ---- Replies ---- */

bool flow_check_reply(const flow *connection, size_t bytes, error *err)
{
    return !connection || bytes <= SMALL_REPLY_BYTES || connection->unread_frames < ALWAYS_QUEUED_FRAMES ||
           connection->unread_bytes >> 20 < MOST_UNREAD_MIB ||
           FAIL(err, ERROR_LIMIT,
                "the request was carried out, but this connection is at its limit of %d MiB of unread replies",
                MOST_UNREAD_MIB);
}

void flow_add_frame(flow *connection, void *memory)
{
    if (!connection)
        return;
    connection->unread_frames++;
    connection->unread_bytes += malloc_usable_size(memory);
}

void flow_free_frame(void *memory, void *connection)
{
    flow *owner = connection;
    if (owner) {
        owner->unread_frames--;
        owner->unread_bytes -= malloc_usable_size(memory);
    }
    free(memory);
}
