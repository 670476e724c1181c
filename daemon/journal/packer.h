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

/* Appends a frame to `out`. `gives_way_until` is as for thread_give_way_until. False when memory runs out; the packer
 * must then be freed. */
bool packer_pack(entry_packer *packer, span entries, int64_t gives_way_until, buffer *out);
/* Leaves it zeroed. */
void packer_free(entry_packer *packer);

#endif
