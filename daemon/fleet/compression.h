/* Pages and blocks of entries travel to the fleet's database as zstd frames. */
#ifndef DAEMON_FLEET_COMPRESSION_H
#define DAEMON_FLEET_COMPRESSION_H

#include "core/base/buffer.h"

/* Both append to `out`. */
bool frame_compress(span bytes, buffer *out, error *err);
/* The frame is not trusted. */
bool frame_decompress(span frame, buffer *out, error *err);

#endif
