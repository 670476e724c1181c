/* What the daemon knows of its TCP connections beside ZeroMQ: which have fallen silent, and, where there are no keys,
 * whether the local user behind each is one whom the daemon admits.
 *
 * ZeroMQ tells of a connection only by its descriptor. It delivers a closed connection's last messages even after the
 * descriptor has passed to another, and a handshake does not say whose it is. So each handshake is stamped with the
 * count of connections so far, and ZeroMQ puts that stamp on every message. A message is from a descriptor's present
 * connection only if that connection is no younger than the stamp. */
#ifndef DAEMON_SERVER_TCP_PEERS_H
#define DAEMON_SERVER_TCP_PEERS_H

#include "daemon/base/hang_up.h"
#include "daemon/base/settings.h"
#include "schema/wire/tcp_traffic.h"

typedef struct tcp_peer {
    uint64_t number; /* Counts from 1; 0 for a descriptor without a connection. */
    borrowed_socket socket;
    tcp_traffic traffic;
    bool admitted;
    bool has_spoken; /* A message has come, so its handshake is over. */
} tcp_peer;

typedef struct tcp_peers {
    const struct settings *settings; /* NULL until it is opened. */
    int timer;                       /* Call tcp_peers_check when it is readable. */
    ARRAY(tcp_peer) by_descriptor;
    uint64_t count;
} tcp_peers;

enum { TCP_CHECKS_PER_SILENCE = 4 };

bool tcp_peers_open(tcp_peers *peers, const struct settings *settings, error *err);
/* Accepts a zeroed one. */
void tcp_peers_close(tcp_peers *peers);

void tcp_peers_add(tcp_peers *peers, uint32_t descriptor);
void tcp_peers_remove(tcp_peers *peers, uint32_t descriptor);
/* Hangs up on those that have been silent for heartbeat_seconds, and on those that were not admitted. */
void tcp_peers_check(tcp_peers *peers);

/* These two are for a port without keys. All connections that ZeroMQ has announced must have been added.
 * The stamp is 0, which refuses the handshake, if no admitted connection can be the one that is making it. */
uint64_t tcp_peers_stamp(const tcp_peers *peers);
bool tcp_peers_admit_message(tcp_peers *peers, uint32_t descriptor, uint64_t stamp, error *err);

#endif
