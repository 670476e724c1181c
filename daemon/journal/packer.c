#include "daemon/journal/packer.h"

#include "daemon/base/background.h"
#include "daemon/base/compression.h"

#include <zstd.h>

enum {
    USUAL_LEVEL = 1,
    HASTY_LEVEL = -5,
    WINDOW_LOG = 15,         /* The compressor's memory is several times its window. */
    PIECE_BYTES = 128 << 10, /* Before each, the packer offers its core. */
};

typedef struct packing {
    ZSTD_CCtx *compressor;
    buffer *out;
    int64_t gives_way_until;
} packing;

static bool take_filtered(void *context, span bytes)
{
    const packing *run = context;
    for (size_t done = 0; done < bytes.size; done += PIECE_BYTES) {
        size_t size = bytes.size - done < PIECE_BYTES ? bytes.size - done : PIECE_BYTES;
        if (size == PIECE_BYTES)
            thread_give_way_until(run->gives_way_until);
        if (!frame_compress_piece(run->compressor, (span){bytes.bytes + done, size}, false, run->out))
            return false;
    }
    return true;
}

bool packer_pack(entry_packer *packer, span entries, packing_pace pace, buffer *out)
{
    if (!packer->compressor && !(packer->compressor = ZSTD_createCCtx()))
        return false;
    packing run = {packer->compressor, out, pace.gives_way_until};
    ZSTD_CCtx_setParameter(run.compressor, ZSTD_c_compressionLevel, pace.is_hasty ? HASTY_LEVEL : USUAL_LEVEL);
    ZSTD_CCtx_setParameter(run.compressor, ZSTD_c_windowLog, WINDOW_LOG);
    ZSTD_CCtx_setPledgedSrcSize(run.compressor, entries.size);
    packer->filter.gives_way_until = pace.gives_way_until;
    return vector_filter_apply(&packer->filter, entries, take_filtered, &run) &&
           frame_compress_piece(run.compressor, span_of(""), true, out);
}

void packer_free(entry_packer *packer)
{
    vector_filter_free(&packer->filter);
    ZSTD_freeCCtx(packer->compressor);
    *packer = (entry_packer){0};
}
