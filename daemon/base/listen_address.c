#include "daemon/base/listen_address.h"

#include <net/if.h>
#include <stdio.h>
#include <strings.h>
#include <unistd.h>

static bool is_own_address(const struct addrinfo *address)
{
    int trial = socket(address->ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    if (trial < 0)
        return false;
    setsockopt(trial, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    bool bound = bind(trial, address->ai_addr, address->ai_addrlen) == 0;
    close(trial);
    return bound;
}

/* If none is this machine's, binding the one that is returned says so. */
static const struct addrinfo *choose_address(const struct addrinfo *addresses)
{
    const struct addrinfo *best = addresses;
    for (int best_rank = 0; addresses; addresses = addresses->ai_next) {
        int rank = !is_own_address(addresses) ? 0 : addresses->ai_family == AF_INET ? 2 : 1;
        if (rank > best_rank) {
            best = addresses;
            best_rank = rank;
        }
    }
    return best;
}

bool listen_address_find(const char *given, listen_address *found, error *err)
{
    tcp_endpoint parts;
    if (!endpoint_split_tcp(given, &parts, NULL))
        return FAIL(err, ERROR_INVALID, "listen: \"%s\" is not tcp://HOST:PORT", given);
    *found = (listen_address){0};
    if (strcmp(parts.host, "*") == 0 || if_nametoindex(parts.host)) {
        snprintf(found->endpoint, sizeof found->endpoint, "tcp://%.*s:%s", IF_NAMESIZE, parts.host, parts.port);
        return true;
    }
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *addresses;
    const char *host = strcasecmp(parts.host, "localhost") == 0 ? "127.0.0.1" : parts.host;
    int failure = getaddrinfo(host, parts.port, &hints, &addresses);
    if (failure)
        return FAIL(err, failure == EAI_AGAIN ? ERROR_TIMEOUT : ERROR_INVALID, "listen: cannot look up %s: %s", host,
                    gai_strerror(failure));
    const struct addrinfo *chosen = choose_address(addresses);
    endpoint_of_address(chosen->ai_addr, chosen->ai_addrlen, found->endpoint);
    freeaddrinfo(addresses);
    found->is_loopback = strncmp(found->endpoint, "tcp://127.", strlen("tcp://127.")) == 0 ||
                         strncmp(found->endpoint, "tcp://[::1]", strlen("tcp://[::1]")) == 0;
    return true;
}
