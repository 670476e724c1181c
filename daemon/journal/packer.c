#include "daemon/journal/packer.h"

#include "daemon/base/background.h"
#include "daemon/base/compression.h"
#include "daemon/journal/entry.h"

#include <zstd.h>

enum {
    USUAL_LEVEL = 1,
    HASTY_LEVEL = -5,
    /* One tick is much like the last, so the window should hold several. Where it cannot, a small one does as well and
     * saves most of the compressor's memory. */
    USUAL_WINDOW_LOG = 19,
    SMALL_WINDOW_LOG = 15,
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

static int window_log_for(span entries)
{
    entry_frame frame;
    for (journal_entry entry; entry_next(&entries, &frame, &entry);)
        if (entry.body.size > 1 << USUAL_WINDOW_LOG)
            return SMALL_WINDOW_LOG;
    return USUAL_WINDOW_LOG;
}

bool packer_pack(entry_packer *packer, span entries, packing_pace pace, buffer *out)
{
    if (!packer->compressor && !(packer->compressor = ZSTD_createCCtx()))
        return false;
    packing run = {packer->compressor, out, pace.gives_way_until};
    ZSTD_CCtx_setParameter(run.compressor, ZSTD_c_compressionLevel, pace.is_hasty ? HASTY_LEVEL : USUAL_LEVEL);
    ZSTD_CCtx_setParameter(run.compressor, ZSTD_c_windowLog, window_log_for(entries));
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
