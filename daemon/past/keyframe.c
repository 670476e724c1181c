#include "daemon/past/keyframe.h"

#include "core/base/file.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "daemon/base/compression.h"

#define ZSTD_STATIC_LINKING_ONLY /* For ZSTD_decompressBound, which the shared library has had since 1.4. */
#include <xxhash.h>
#include <zstd.h>

static const span magic = {"COPSEKF1", 8};
enum { COMPRESSION_LEVEL = 1 };

_Static_assert(sizeof(keyframe_head) == 56, "heads are stored");

bool keyframe_packer_begin(keyframe_packer *packer, const keyframe_head *head, buffer *out, error *err)
{
    buffer_put(out, magic.bytes, magic.size);
    buffer_put_u64(out, XXH3_64bits(head, sizeof *head));
    buffer_put(out, head, sizeof *head);
    ZSTD_CCtx *compressor = ZSTD_createCCtx();
    *packer = (keyframe_packer){compressor, out};
    return (compressor && !out->failed &&
            !ZSTD_isError(ZSTD_CCtx_setParameter(compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL)) &&
            !ZSTD_isError(ZSTD_CCtx_setParameter(compressor, ZSTD_c_checksumFlag, 1))) ||
           FAIL_MEMORY(err);
}

bool keyframe_packer_add(keyframe_packer *packer, span piece, error *err)
{
    return frame_compress_piece(packer->compressor, piece, false, packer->out) || FAIL_MEMORY(err);
}

bool keyframe_packer_end(keyframe_packer *packer, error *err)
{
    return frame_compress_piece(packer->compressor, span_of(""), true, packer->out) || FAIL_MEMORY(err);
}

void keyframe_packer_free(keyframe_packer *packer)
{
    ZSTD_freeCCtx(packer->compressor);
    *packer = (keyframe_packer){0};
}

bool keyframe_pack(const keyframe_head *head, span checkpoint, buffer *out, error *err)
{
    keyframe_packer packer;
    bool is_packed = keyframe_packer_begin(&packer, head, out, err) && keyframe_packer_add(&packer, checkpoint, err) &&
                     keyframe_packer_end(&packer, err);
    keyframe_packer_free(&packer);
    return is_packed;
}

bool keyframe_read_head(span stored, keyframe_head *head)
{
    reader in = reader_of(stored);
    bool has_magic = text_equal(reader_take(&in, magic.size), magic);
    uint64_t checksum = reader_u64(&in);
    reader_copy(&in, head, sizeof *head);
    return has_magic && !in.failed && checksum == XXH3_64bits(head, sizeof *head) && head->tick <= INT64_MAX &&
           head->mark.sequence <= INT64_MAX && (uint64_t)head->now <= LIMIT_CLOCK_MICROS &&
           (uint64_t)head->real_time <= LIMIT_CLOCK_MICROS;
}

static span frame_of(span stored)
{
    reader in = reader_of(stored);
    reader_take(&in, KEYFRAME_HEAD_BYTES);
    return reader_take(&in, in.rest.size);
}

static bool fail_damaged(error *err)
{
    return FAIL(err, ERROR_DAMAGED, "a keyframe is damaged");
}

bool keyframe_measure(span stored, size_t *most_bytes, error *err)
{
    span frame = frame_of(stored);
    unsigned long long bound = frame.size ? ZSTD_decompressBound(frame.bytes, frame.size) : ZSTD_CONTENTSIZE_ERROR;
    *most_bytes = (size_t)bound;
    if (bound == ZSTD_CONTENTSIZE_ERROR)
        return fail_damaged(err);
    return bound <= half_of_memory() ||
           FAIL(err, ERROR_LIMIT, "a keyframe would unpack to %llu MiB, over the limit of half of the usable memory",
                bound >> 20);
}

bool keyframe_unpack(span stored, buffer *checkpoint, error *err)
{
    size_t most_bytes;
    buffer_clear(checkpoint);
    if (!keyframe_measure(stored, &most_bytes, err))
        return false;
    ZSTD_DCtx *decompressor = buffer_reserve(checkpoint, most_bytes + 1) ? ZSTD_createDCtx() : NULL;
    if (!decompressor)
        return FAIL_MEMORY(err);
    span frame = frame_of(stored);
    size_t size = ZSTD_decompressDCtx(decompressor, checkpoint->bytes, most_bytes, frame.bytes, frame.size);
    ZSTD_freeDCtx(decompressor);
    if (ZSTD_isError(size))
        return fail_damaged(err);
    checkpoint->size = size;
    return true;
}
