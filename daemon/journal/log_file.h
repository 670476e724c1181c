/* A log file holds entries for good, as a row of blocks. Each block is a head and a zstd frame of whole entries that
 * have passed the vector filter. */
#ifndef DAEMON_JOURNAL_LOG_FILE_H
#define DAEMON_JOURNAL_LOG_FILE_H

#include "daemon/journal/files.h"
#include "daemon/journal/packer.h"

#define BLOCK_MAGIC "COPSELG1"

typedef struct block_head {
    char magic[sizeof BLOCK_MAGIC - 1];
    uint64_t checksum; /* Of the rest of the head. */
    uint64_t last_sequence;
    /* The entries up to this one had been synced when the block was written. If one of them is missing, that is damage,
     * and not the torn end that a power cut leaves. */
    uint64_t synced_through;
    uint64_t packed_size, size;
} block_head;

/* ---- Writing. Zeroed, no file is open. After a failure, close the file and go on in a new one. ---- */

typedef struct log_writer {
    bool is_open;
    bool is_listed; /* The folder has been synced since the file was made. */
    int descriptor;
    uint64_t size;
    packing_pace pace; /* Its owner may set this. */
    entry_packer packer;
    buffer packed;
} log_writer;

bool log_writer_open(log_writer *writer, const char *folder, journal_file file, error *err);
/* `entries` may be empty. Returns the bytes that it wrote, or 0. */
size_t log_writer_append(log_writer *writer, span entries, uint64_t last_sequence, uint64_t synced_through, error *err);
/* Leaves a block in `packed`, and needs no open file. It completes `head`. False when memory runs out. */
bool log_writer_pack(log_writer *writer, span entries, block_head head);
bool log_writer_sync(log_writer *writer, const char *folder, error *err);
/* Also frees its memory. */
void log_writer_close(log_writer *writer);

/* ---- Reading. The bytes are not trusted. ---- */

/* Takes the next block off `bytes`, past any that are no block. Sets `*skipped` if there were some. */
bool log_next_block(span *bytes, block_head *head, span *packed, bool *skipped);
/* Replaces `entries`. The filter has seen all earlier blocks of the file. ERROR_DAMAGED for bad bytes. */
bool log_unpack_block(vector_filter *filter, const block_head *head, span packed, buffer *entries, error *err);

#endif
