#include "daemon/journal/entry.h"

#include <xxhash.h>

/* A body is summed in pieces, each while the copy still has it in the cache. This size is part of the format. */
enum { PIECE_BYTES = 16 << 10 };

_Static_assert(sizeof(entry_frame) == 40, "frames are stored");

static size_t padded(size_t size)
{
    return (size + 7) & ~(size_t)7;
}

size_t entry_stored_size(const journal_entry *entry)
{
    return sizeof(entry_frame) + padded(entry->head.size) + padded(entry->body.size);
}

static uint64_t frame_checksum(const entry_frame *frame)
{
    return XXH3_64bits(&frame->previous, sizeof *frame - sizeof frame->checksum);
}

/* With `to`, it copies the bytes there and sums the copy, since the original may lie in shared memory. */
static uint64_t add_bytes(uint64_t checksum, span bytes, char *to)
{
    for (size_t done = 0; done < bytes.size; done += PIECE_BYTES) {
        size_t size = bytes.size - done < PIECE_BYTES ? bytes.size - done : PIECE_BYTES;
        const char *piece = to ? memcpy(to + done, bytes.bytes + done, size) : bytes.bytes + done;
        checksum = XXH3_64bits_withSeed(piece, size, checksum);
    }
    if (to)
        memset(to + bytes.size, 0, padded(bytes.size) - bytes.size);
    return checksum;
}

journal_entry entry_store(const journal_entry *entry, journal_mark *mark, char *to)
{
    entry_frame frame = {0, mark->chain, mark->sequence + 1, entry->body.size, (uint32_t)entry->head.size, entry->kind};
    char *head = to + sizeof frame, *body = head + padded(entry->head.size);
    frame.checksum = add_bytes(add_bytes(frame_checksum(&frame), entry->head, head), entry->body, body);
    memcpy(to, &frame, sizeof frame);
    *mark = (journal_mark){frame.sequence, frame.checksum};
    return (journal_entry){entry->kind, {head, entry->head.size}, {body, entry->body.size}};
}

bool entry_next(span *bytes, entry_frame *frame, journal_entry *entry)
{
    reader in = reader_of(*bytes);
    reader_copy(&in, frame, sizeof *frame);
    if (in.failed || !frame->sequence || frame->body_size > in.rest.size)
        return false;
    entry->kind = frame->kind;
    entry->head = (span){reader_take(&in, padded(frame->head_size)).bytes, frame->head_size};
    entry->body = (span){reader_take(&in, padded(frame->body_size)).bytes, frame->body_size};
    if (!in.failed)
        *bytes = in.rest;
    return !in.failed;
}

bool entry_is_intact(const entry_frame *frame, const journal_entry *entry)
{
    return frame->checksum == add_bytes(add_bytes(frame_checksum(frame), entry->head, NULL), entry->body, NULL);
}
