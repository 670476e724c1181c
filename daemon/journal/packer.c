#include "daemon/journal/packer.h"

#include "daemon/base/background.h"

#include <zstd.h>

enum {
    COMPRESSION_LEVEL = 1,
    WINDOW_LOG = 17, /* The compressor keeps a copy of its window. */
    PIECE_BYTES = 1 << WINDOW_LOG,
};

typedef struct packing {
    ZSTD_CCtx *compressor;
    buffer *out;
    int64_t gives_way_until;
} packing;

static bool compress(const packing *run, span bytes, ZSTD_EndDirective directive)
{
    buffer *out = run->out;
    ZSTD_inBuffer from = {bytes.bytes, bytes.size, 0};
    for (;;) {
        if (!buffer_reserve(out, ZSTD_CStreamOutSize()))
            return false;
        ZSTD_outBuffer to = {out->bytes + out->size, ZSTD_CStreamOutSize(), 0};
        size_t unflushed = ZSTD_compressStream2(run->compressor, &to, &from, directive);
        out->size += to.pos;
        if (ZSTD_isError(unflushed))
            return false;
        if (directive == ZSTD_e_end ? !unflushed : from.pos == from.size)
            return true;
    }
}

static bool take_filtered(void *context, span bytes)
{
    const packing *run = context;
    for (size_t done = 0; done < bytes.size; done += PIECE_BYTES) {
        size_t size = bytes.size - done < PIECE_BYTES ? bytes.size - done : PIECE_BYTES;
        if (size == PIECE_BYTES)
            thread_give_way_until(run->gives_way_until);
        if (!compress(run, (span){bytes.bytes + done, size}, ZSTD_e_continue))
            return false;
    }
    return true;
}

bool packer_pack(entry_packer *packer, span entries, int64_t gives_way_until, buffer *out)
{
    if (!packer->compressor && !(packer->compressor = ZSTD_createCCtx()))
        return false;
    packing run = {packer->compressor, out, gives_way_until};
    ZSTD_CCtx_setParameter(run.compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(run.compressor, ZSTD_c_windowLog, WINDOW_LOG);
    ZSTD_CCtx_setPledgedSrcSize(run.compressor, entries.size);
    packer->filter.gives_way_until = gives_way_until;
    return vector_filter_apply(&packer->filter, entries, take_filtered, &run) &&
           compress(&run, span_of(""), ZSTD_e_end);
}

void packer_free(entry_packer *packer)
{
    vector_filter_free(&packer->filter);
    ZSTD_freeCCtx(packer->compressor);
    *packer = (entry_packer){0};
}
