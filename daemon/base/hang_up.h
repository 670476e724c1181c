/* Ends a connection that another thread owns, as if its peer had closed it. The owner then cleans up in its usual way.
 * It may have closed the descriptor already, and the number may be in use again, so a socket is known by its cookie,
 * which the kernel never gives twice. */
#ifndef DAEMON_BASE_HANG_UP_H
#define DAEMON_BASE_HANG_UP_H

#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/socket.h>

typedef struct borrowed_socket {
    int descriptor;
    uint64_t cookie; /* 0 if it was no socket. */
} borrowed_socket;

static inline borrowed_socket borrow_socket(int descriptor)
{
    borrowed_socket borrowed = {descriptor, 0};
    getsockopt(descriptor, SOL_SOCKET, SO_COOKIE, &borrowed.cookie, &(socklen_t){sizeof borrowed.cookie});
    return borrowed;
}

static inline bool socket_is_open(borrowed_socket socket)
{
    return socket.cookie && borrow_socket(socket.descriptor).cookie == socket.cookie;
}

/* One that its peer has closed is left alone, because its owner may be closing it at this very moment. */
static inline void hang_up(borrowed_socket socket)
{
    if (poll(&(struct pollfd){.fd = socket.descriptor, .events = POLLRDHUP}, 1, 0) == 0 && socket_is_open(socket))
        shutdown(socket.descriptor, SHUT_RDWR);
}

#endif
