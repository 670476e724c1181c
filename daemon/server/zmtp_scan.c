#include "daemon/server/zmtp_scan.h"

enum { GREETING_BYTES = 64, GREETING_SIGNATURE_END = 9, GREETING_MAJOR_VERSION = 10 };
enum { FLAG_MORE = 1, FLAG_LONG_SIZE = 2, FLAG_COMMAND = 4 };

void frame_count_add(frame_count *count, uint64_t size)
{
    count->frames++;
    /* A size that could overflow the sum is far above any limit. */
    count->bytes += size <= ZMTP_HEARTBEAT_BYTES ? 0 : size < UINT32_MAX ? size : UINT32_MAX;
}

static bool fits_greeting(uint32_t position, uint8_t byte)
{
    return position == 0                        ? byte == 0xff
           : position == GREETING_SIGNATURE_END ? byte & 1
                                                : position != GREETING_MAJOR_VERSION || byte >= 3;
}

bool zmtp_scan_bytes(zmtp_scan *scan, span received, frame_count *count)
{
    for (size_t at = 0; at < received.size;) {
        if (scan->body_left) {
            uint64_t skipped = scan->body_left < received.size - at ? scan->body_left : received.size - at;
            scan->body_left -= skipped;
            at += skipped;
            continue;
        }
        uint8_t byte = (uint8_t)received.bytes[at++];
        if (scan->greeting_seen < GREETING_BYTES) {
            if (!fits_greeting(scan->greeting_seen++, byte))
                return false;
        } else if (!scan->size_left) {
            scan->size_left = byte & FLAG_LONG_SIZE ? sizeof(uint64_t) : 1;
            scan->size = 0;
            scan->is_command = (byte & (FLAG_COMMAND | FLAG_MORE)) == FLAG_COMMAND;
        } else {
            scan->size = scan->size << 8 | byte;
            if (--scan->size_left == 0) {
                scan->body_left = scan->size;
                frame_count_add(count, scan->size);
                count->commands += scan->is_command;
            }
        }
    }
    return true;
}
