/* A keyframe is a whole copy of one checkpoint, from which a replay can start. Its stored form is a head, and a zstd
 * frame of what store_copy_checkpoint gives. Bytes that are read are not trusted. */
#ifndef DAEMON_PAST_KEYFRAME_H
#define DAEMON_PAST_KEYFRAME_H

#include "daemon/journal/entry.h"

typedef struct keyframe_head {
    uint64_t lineage;
    journal_mark mark;
    uint64_t tick;
    int64_t now, real_time;
    /* Not 0 if its state need not be the one that the earlier entries lead to: a world with persist: cooldowns forgets
     * its slots between two drivers. */
    uint64_t starts_anew;
} keyframe_head;

enum { KEYFRAME_HEAD_BYTES = 16 + sizeof(keyframe_head) };

/* A packer makes the stored form from a checkpoint that comes in pieces. Each call appends what is ready to `out`,
 * which the caller may empty between calls. */
typedef struct keyframe_packer {
    struct ZSTD_CCtx_s *compressor;
    buffer *out;
} keyframe_packer;

/* Free the packer after a failure too. */
bool keyframe_packer_begin(keyframe_packer *packer, const keyframe_head *head, buffer *out, error *err);
bool keyframe_packer_add(keyframe_packer *packer, span piece, error *err);
bool keyframe_packer_end(keyframe_packer *packer, error *err);
void keyframe_packer_free(keyframe_packer *packer);
/* Appends the stored form of a checkpoint that is in memory. */
bool keyframe_pack(const keyframe_head *head, span checkpoint, buffer *out, error *err);

bool keyframe_read_head(span stored, keyframe_head *head);
/* Bounds the size of its checkpoint without unpacking that. ERROR_LIMIT if it is too large for this machine. */
bool keyframe_measure(span stored, size_t *most_bytes, error *err);
/* Replaces `checkpoint`. It measures first. */
bool keyframe_unpack(span stored, buffer *checkpoint, error *err);

#endif
