#include "schema/wire/tcp_traffic.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <stdbool.h>

/* The kernel of a stopped peer still acknowledges our heartbeats, so this few bytes are no sign of life. */
enum { MOST_HEARTBEAT_BYTES = 512 };

uint32_t tcp_traffic_check(tcp_traffic *traffic, int connection)
{
    struct tcp_info now = {0};
    if (getsockopt(connection, IPPROTO_TCP, TCP_INFO, &now, &(socklen_t){sizeof now}) != 0)
        return ++traffic->silent_checks;
    bool alive = now.tcpi_bytes_received != traffic->received ||
                 now.tcpi_bytes_acked > traffic->acknowledged + MOST_HEARTBEAT_BYTES;
    *traffic = (tcp_traffic){now.tcpi_bytes_received, now.tcpi_bytes_acked, alive ? 0 : traffic->silent_checks + 1};
    return traffic->silent_checks;
}
