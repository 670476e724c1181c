/* The packer turns whole entries into a zstd frame: it passes them through the vector filter and compresses them. It
 * works in small pieces, so it needs little memory and can let ticks have its core. */
#ifndef DAEMON_JOURNAL_PACKER_H
#define DAEMON_JOURNAL_PACKER_H

#include "daemon/journal/vector_filter.h"

/* It starts zeroed. Its frames can be unpacked only in the order in which it made them. */
typedef struct entry_packer {
    vector_filter filter;
    struct ZSTD_CCtx_s *compressor;
} entry_packer;

/* Zeroed, it packs well and keeps its core. */
typedef struct packing_pace {
    int64_t gives_way_until; /* As for thread_give_way_until. */
    bool is_hasty;           /* The compression then takes less than half the time, and leaves a fifth more bytes. */
} packing_pace;

/* Appends a frame to `out`. False when memory runs out; the packer must then be freed. */
bool packer_pack(entry_packer *packer, span entries, packing_pace pace, buffer *out);
/* Leaves it zeroed. */
void packer_free(entry_packer *packer);

#endif
