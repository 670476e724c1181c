#include "libclient/host_lookup.h"

#include "libclient/signals.h"
#include "libclient/wait.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

struct host_lookup {
    tcp_endpoint endpoint;
    atomic_int owners; /* The client and the thread. The last one to let go frees it. */
    int bell;          /* An eventfd that the thread writes when it has finished. */
    atomic_bool finished;
    int failure; /* Of getaddrinfo. */
    struct addrinfo *addresses;
};

static int look_up(const tcp_endpoint *endpoint, int flags, struct addrinfo **addresses)
{
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = flags | AI_NUMERICSERV};
    return getaddrinfo(endpoint->host, endpoint->port, &hints, addresses);
}

void host_lookup_abandon(host_lookup *pending)
{
    if (!pending || atomic_fetch_sub(&pending->owners, 1) > 1)
        return;
    if (pending->addresses)
        freeaddrinfo(pending->addresses);
    close(pending->bell);
    free(pending);
}

static void *run_lookup(void *argument)
{
    host_lookup *lookup = argument;
    lookup->failure = look_up(&lookup->endpoint, 0, &lookup->addresses);
    atomic_store(&lookup->finished, true);
    eventfd_write(lookup->bell, 1);
    host_lookup_abandon(lookup);
    return NULL;
}

static host_lookup *start_lookup(const tcp_endpoint *endpoint, error *err)
{
    host_lookup *lookup = malloc(sizeof *lookup);
    if (!lookup) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *lookup = (host_lookup){.endpoint = *endpoint, .owners = 2, .bell = eventfd(0, EFD_CLOEXEC)};
    pthread_t thread;
    sigset_t before = signals_block();
    bool started = lookup->bell >= 0 && (errno = pthread_create(&thread, NULL, run_lookup, lookup)) == 0;
    signals_restore(&before);
    if (started) {
        pthread_detach(thread);
        return lookup;
    }
    error_set(err, ERROR_SYSTEM, "cannot look up %s: %m", endpoint->host);
    if (lookup->bell >= 0)
        close(lookup->bell);
    free(lookup);
    return NULL;
}

struct addrinfo *host_lookup_wait(host_lookup **pending, const tcp_endpoint *endpoint, int64_t deadline, error *err)
{
    struct addrinfo *addresses = NULL;
    if (look_up(endpoint, AI_NUMERICHOST, &addresses) == 0)
        return addresses;
    host_lookup *lookup = *pending = *pending ? *pending : start_lookup(endpoint, err);
    if (!lookup)
        return NULL;
    wait_readable(lookup->bell, deadline);
    if (!atomic_load(&lookup->finished)) {
        error_set(err, ERROR_TIMEOUT, "the lookup of the host name %s got no answer in time", endpoint->host);
        return NULL;
    }
    if (lookup->failure)
        error_set(err, ERROR_NO_DAEMON, "no daemon at %s: %s", endpoint->host, gai_strerror(lookup->failure));
    addresses = lookup->addresses;
    lookup->addresses = NULL;
    *pending = NULL;
    host_lookup_abandon(lookup);
    return addresses;
}
