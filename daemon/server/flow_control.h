/* Bounds what each connection can make ZeroMQ hold. ZeroMQ's own high-water marks are off: a full receive queue lets a
 * heartbeat abort the process (libzmq issue 4364), a full send queue drops replies, and neither counts the frames of an
 * unfinished message. ZeroMQ has no hook for this, so daemon/main.c defines accept4 and recv, which libzmq then calls
 * in place of the C library's, and passes them to this module.
 *
 * A connection that is too far ahead of the server's thread is held: ZeroMQ is told that it has nothing to read. Once
 * the server has taken every whole message, it reviews the held ones. What is left of theirs is one unfinished message,
 * and if that alone is over the limit, the connection is closed.
 *
 * Only the server's thread calls these, except where noted. A process has one server. */
#ifndef DAEMON_SERVER_FLOW_CONTROL_H
#define DAEMON_SERVER_FLOW_CONTROL_H

#include "daemon/base/settings.h"
#include "daemon/server/zmtp_scan.h"

#include <sys/socket.h>

enum {
    FLOW_MOST_FRAMES = 256,         /* Received and not yet taken; so also in one message. */
    FLOW_MOST_UNREAD_FRAMES = 65536 /* Of replies. Beyond that the connection is closed. */
};

/* That of a descriptor. It lasts until flow_close, and passes to each later connection with that number. */
typedef struct flow flow;

/* Before any socket is bound. `bell` is an eventfd that wakes the server's thread. */
void flow_open(const struct settings *settings, int bell);
/* After ZeroMQ has ended. */
void flow_close(void);

/* Any thread. They only pass on calls that are not ZeroMQ's. */
int flow_accept4(int listener, struct sockaddr *address, socklen_t *size, int flags);
ssize_t flow_recv(int descriptor, void *bytes, size_t size, int flags);

/* The server has taken a message of these frames. NULL if ZeroMQ does not accept through this module. */
flow *flow_take(int descriptor, frame_count taken);
/* Whether the connection came when the daemon had no descriptors to spare. */
bool flow_was_turned_away(const flow *connection);

/* Returns whether any connection is held. Call flow_end_review if no socket has a message after this. */
bool flow_begin_review(void);
void flow_end_review(void);

/* Fails with ERROR_LIMIT if the client has left so much unread that it gets no further reply of this size. */
bool flow_check_reply(const flow *connection, size_t bytes, error *err);
/* Counts memory from malloc as a frame that the client has not read, until flow_free_frame. That is a zmq_free_fn, for
 * any thread, and its hint is the flow. */
void flow_add_frame(flow *connection, void *memory);
void flow_free_frame(void *memory, void *connection);

#endif
