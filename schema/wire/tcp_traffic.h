/* Tells a silent TCP peer from a slow one. ZeroMQ's own heartbeat timeout is reset only by a whole frame, so it cuts
 * off a large request or reply on a slow link. Both sides therefore let ZeroMQ send heartbeats, and judge silence by
 * the kernel's counts of bytes. */
#ifndef SCHEMA_WIRE_TCP_TRAFFIC_H
#define SCHEMA_WIRE_TCP_TRAFFIC_H

#include <stdint.h>

/* What one connection had carried when it was last checked. It starts zeroed. */
typedef struct tcp_traffic {
    uint64_t received, acknowledged;
    uint32_t silent_checks;
} tcp_traffic;

/* Call it about once for each heartbeat. It returns how many checks in a row have found that the peer sent nothing and
 * took no more than heartbeats. */
uint32_t tcp_traffic_check(tcp_traffic *traffic, int connection);

#endif
