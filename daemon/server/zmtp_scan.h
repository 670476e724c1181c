/* Finds where the frames begin in what a peer sends, by the framing of ZMTP 3, which encryption leaves readable. */
#ifndef DAEMON_SERVER_ZMTP_SCAN_H
#define DAEMON_SERVER_ZMTP_SCAN_H

#include "core/base/buffer.h"

/* Zeroed for a new connection. */
typedef struct zmtp_scan {
    uint32_t greeting_seen; /* Bytes. */
    uint32_t size_left;     /* Bytes of the present frame's size that are still to come. */
    uint64_t size;
    uint64_t body_left;
    bool is_command;
} zmtp_scan;

typedef struct frame_count {
    uint64_t frames, bytes;
    uint64_t commands; /* Those of the frames that are plainly no part of a message, such as unencrypted heartbeats. */
} frame_count;

/* No heartbeat is longer, even when it is encrypted. */
enum { ZMTP_HEARTBEAT_BYTES = 64 };

/* Adds a frame. The bytes of one that is as short as a heartbeat are left out. */
void frame_count_add(frame_count *count, uint64_t size);
/* Adds each frame as soon as its size is known. False if the peer does not speak ZMTP 3 or later. */
bool zmtp_scan_bytes(zmtp_scan *scan, span received, frame_count *count);

#endif
