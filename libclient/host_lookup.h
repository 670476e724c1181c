/* Finds a host's addresses within a deadline. getaddrinfo has no timeout and cannot be interrupted, so it runs on a
 * thread that nobody has to wait for. ZeroMQ is given only numeric addresses, since its own lookup would hold up all
 * of the client's connections, and its shutdown. */
#ifndef LIBCLIENT_HOST_LOOKUP_H
#define LIBCLIENT_HOST_LOOKUP_H

#include "schema/wire/endpoint.h"

#include <netdb.h>

typedef struct host_lookup host_lookup;

/* Returns a list for freeaddrinfo, or NULL. A lookup that outlasts the deadline is left in `*pending`, which starts as
 * NULL, and the next call goes on waiting for it. So a silent DNS server costs one thread, however often a game tries.
 */
struct addrinfo *host_lookup_wait(host_lookup **pending, const tcp_endpoint *endpoint, int64_t deadline, error *err);
/* Never waits. Accepts NULL. */
void host_lookup_abandon(host_lookup *pending);

#endif
