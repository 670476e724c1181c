/* A recording is a world's past as one file: a magic, a version, and parts. Each part is a part_head and its bytes.
 * They come in this order:
 *   - the world's name;
 *   - each keyframe, followed by the entries of its stretch. The last keyframe is the present, and has none;
 *   - each revision that those need, without the sources that the one before it has;
 *   - the end. */
#ifndef DAEMON_LOOKBACK_RECORDING_H
#define DAEMON_LOOKBACK_RECORDING_H

#include <stdint.h>

#define RECORDING_MAGIC "COPSEREC"
enum { RECORDING_VERSION = 1 };

typedef enum part_kind {
    PART_NAME = 1,
    PART_KEYFRAME,
    PART_ENTRIES, /* The bytes of a log file. */
    PART_REVISION,
    PART_END
} part_kind;

typedef struct part_head {
    uint64_t kind, size;
    uint64_t checksum; /* Of the bytes, with the checksum of the part before plus the kind as the seed. */
} part_head;

#endif
