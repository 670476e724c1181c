#include "libclient/probe.h"

#include "libclient/wait.h"

#include <string.h>
#include <unistd.h>

/* From the specification of ZMTP 3. A server sends all of its greeting once it has a client's signature and version. */
enum { GREETING_BYTES = 64, MECHANISM_OFFSET = 12 };
static const uint8_t signature_and_version[] = {0xFF, 0, 0, 0, 0, 0, 0, 0, 1, 0x7F, 3};

static bool read_greeting(int connection, int64_t deadline, char greeting[GREETING_BYTES])
{
    for (size_t size = 0; size < GREETING_BYTES;) {
        if (!wait_readable(connection, deadline))
            return false;
        ssize_t got = recv(connection, greeting + size, GREETING_BYTES - size, 0);
        if (got <= 0)
            return false;
        size += (size_t)got;
    }
    return (uint8_t)greeting[0] == signature_and_version[0];
}

int probe_open(const numeric_address *address, int64_t deadline, bool *encrypted)
{
    int connection = socket(address->bytes.ss_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (connection < 0)
        return -1;
    char greeting[GREETING_BYTES];
    if ((connect(connection, (const struct sockaddr *)&address->bytes, address->size) == 0 || errno == EINPROGRESS) &&
        wait_for(connection, POLLOUT, deadline) &&
        send(connection, signature_and_version, sizeof signature_and_version, MSG_NOSIGNAL) > 0 &&
        read_greeting(connection, deadline, greeting)) {
        *encrypted = memcmp(greeting + MECHANISM_OFFSET, "CURVE", sizeof "CURVE") == 0;
        return connection;
    }
    close(connection);
    return -1;
}

/* Each of the addresses that are left gets an equal share of the time. */
static bool greets(const numeric_address *address, int64_t addresses_left, int64_t deadline)
{
    int64_t now = clock_micros(CLOCK_MONOTONIC);
    int connection = probe_open(address, now + (deadline - now) / addresses_left, &(bool){false});
    if (connection >= 0)
        close(connection);
    return connection >= 0;
}

numeric_address probe_choose(const struct addrinfo *addresses, int64_t deadline)
{
    int64_t left = 0;
    for (const struct addrinfo *each = addresses; each; each = each->ai_next)
        left++;
    numeric_address address = {0};
    for (int ipv6 = 0; ipv6 <= 1; ipv6++) {
        for (const struct addrinfo *each = addresses; each; each = each->ai_next) {
            if ((each->ai_family == AF_INET6) != ipv6)
                continue;
            address.size = each->ai_addrlen;
            memcpy(&address.bytes, each->ai_addr, each->ai_addrlen);
            if (left == 1 || greets(&address, left--, deadline))
                return address;
        }
    }
    return address;
}
