/* Pages, keyframes and blocks of entries are kept as zstd frames. */
#ifndef DAEMON_BASE_COMPRESSION_H
#define DAEMON_BASE_COMPRESSION_H

#include "core/base/buffer.h"

struct ZSTD_CCtx_s;

/* Both append to `out`. */
bool frame_compress(span bytes, buffer *out, error *err);
/* The frame is not trusted. */
bool frame_decompress(span frame, buffer *out, error *err);
/* Gives the compressor the next piece of a frame, and appends what comes of it. False when memory runs out. */
bool frame_compress_piece(struct ZSTD_CCtx_s *compressor, span piece, bool is_last, buffer *out);

#endif
