/* A probe is a plain TCP connection that reads a ZeroMQ server's greeting and says no more. It finds out two things
 * that ZeroMQ does not report: at which of a host's addresses a daemon listens, and whether a handshake failed because
 * the daemon refused it or because there is no daemon behind a tunnel. */
#ifndef LIBCLIENT_PROBE_H
#define LIBCLIENT_PROBE_H

#include <netdb.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct numeric_address {
    struct sockaddr_storage bytes;
    socklen_t size;
} numeric_address;

/* Returns the connection, for the caller to close, or -1 if no greeting came by the deadline. */
int probe_open(const numeric_address *address, int64_t deadline, bool *encrypted);
/* The first address that greets, trying IPv4 before IPv6. The last one is taken untried. */
numeric_address probe_choose(const struct addrinfo *addresses, int64_t deadline);

#endif
