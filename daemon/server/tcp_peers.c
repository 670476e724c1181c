#include "daemon/server/tcp_peers.h"

#include "core/base/clock.h"
#include "core/base/limits.h"
#include "daemon/base/access.h"

#include <sys/timerfd.h>
#include <unistd.h>

bool tcp_peers_open(tcp_peers *peers, const struct settings *settings, error *err)
{
    struct timespec interval = timespec_of(settings->heartbeat_micros / TCP_CHECKS_PER_SILENCE);
    *peers = (tcp_peers){.settings = settings, .timer = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK)};
    return (peers->timer >= 0 &&
            timerfd_settime(peers->timer, 0, &(struct itimerspec){interval, interval}, NULL) == 0) ||
           FAIL(err, ERROR_SYSTEM, "cannot make a timer: %m");
}

void tcp_peers_close(tcp_peers *peers)
{
    if (peers->settings && peers->timer >= 0)
        close(peers->timer);
    ARRAY_FREE(peers->by_descriptor);
}

void tcp_peers_add(tcp_peers *peers, uint32_t descriptor)
{
    while (peers->by_descriptor.count <= descriptor)
        if (!ARRAY_PUSH(peers->by_descriptor, (tcp_peer){0}))
            return;
    error err;
    bool admitted = peers->settings->key_file || access_admit_tcp_peer(peers->settings, (int)descriptor, &err);
    if (!admitted)
        log_warning("refused a TCP connection: %s", err.text);
    peers->by_descriptor.items[descriptor] =
        (tcp_peer){.number = ++peers->count, .socket = borrow_socket((int)descriptor), .admitted = admitted};
}

void tcp_peers_remove(tcp_peers *peers, uint32_t descriptor)
{
    if (descriptor < peers->by_descriptor.count)
        peers->by_descriptor.items[descriptor] = (tcp_peer){0};
}

void tcp_peers_check(tcp_peers *peers)
{
    /* However long the daemon itself was stopped, that counts as one check. */
    uint64_t expirations;
    if (read(peers->timer, &expirations, sizeof expirations) <= 0)
        return;
    ARRAY_EACH (peer, peers->by_descriptor) {
        if (!peer->number)
            continue;
        /* One that is not admitted has until its second check to read why. */
        bool had_its_time = !peer->admitted && peer->traffic.received;
        if (tcp_traffic_check(&peer->traffic, peer->socket.descriptor) >= TCP_CHECKS_PER_SILENCE || had_its_time)
            hang_up(peer->socket);
    }
}

uint64_t tcp_peers_stamp(const tcp_peers *peers)
{
    ARRAY_EACH (peer, peers->by_descriptor)
        if (peer->admitted && !peer->has_spoken)
            return peers->count;
    return 0;
}

bool tcp_peers_admit_message(tcp_peers *peers, uint32_t descriptor, uint64_t stamp, error *err)
{
    tcp_peer *peer = descriptor < peers->by_descriptor.count ? &peers->by_descriptor.items[descriptor] : NULL;
    if (!peer || !peer->number || peer->number > stamp)
        return FAIL(err, ERROR_SESSION_ENDED, "the connection has closed");
    peer->has_spoken = true;
    return peer->admitted ||
           FAIL(err, ERROR_DENIED, "a port without keys admits only the daemon's user and its configured group");
}
