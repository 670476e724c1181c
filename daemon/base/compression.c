#include "daemon/base/compression.h"

#include <zstd.h>

enum { FASTEST_LEVEL = 1 };

bool frame_compress(span bytes, buffer *out, error *err)
{
    size_t room = ZSTD_compressBound(bytes.size);
    if (!buffer_reserve(out, room))
        return FAIL_MEMORY(err);
    size_t size = ZSTD_compress(out->bytes + out->size, room, bytes.bytes, bytes.size, FASTEST_LEVEL);
    if (ZSTD_isError(size))
        return FAIL_MEMORY(err);
    out->size += size;
    return true;
}

bool frame_compress_piece(ZSTD_CCtx *compressor, span piece, bool is_last, buffer *out)
{
    ZSTD_inBuffer from = {piece.bytes, piece.size, 0};
    while (buffer_reserve(out, ZSTD_CStreamOutSize())) {
        ZSTD_outBuffer to = {out->bytes + out->size, ZSTD_CStreamOutSize(), 0};
        size_t unflushed = ZSTD_compressStream2(compressor, &to, &from, is_last ? ZSTD_e_end : ZSTD_e_continue);
        if (ZSTD_isError(unflushed))
            return false;
        out->size += to.pos;
        if (is_last ? !unflushed : from.pos == from.size)
            return true;
    }
    return false;
}

bool frame_decompress(span frame, buffer *out, error *err)
{
    /* The values for an unknown size and for a bad frame are over this bound too. */
    unsigned long long size = ZSTD_getFrameContentSize(frame.bytes, frame.size);
    if (size <= UINT32_MAX && !buffer_reserve(out, size + 1))
        return FAIL_MEMORY(err);
    if (size > UINT32_MAX || ZSTD_decompress(out->bytes + out->size, size, frame.bytes, frame.size) != size)
        return FAIL(err, ERROR_DAMAGED, "some of its bytes cannot be decompressed");
    out->size += size;
    return true;
}
