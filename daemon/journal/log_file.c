#include "daemon/journal/log_file.h"

#include "core/base/file.h"
#include "daemon/base/background.h"

#include <fcntl.h>
#include <unistd.h>
#include <xxhash.h>
#include <zstd.h>

enum {
    WRITE_BYTES = 256 << 10, /* At once, since the kernel keeps the core meanwhile. */
    DROPPED_BYTES = 2 << 20, /* At once, from the system's cache. */
    MOST_EXPANSION = 1 << 16 /* No zstd frame holds more bytes than this for each of its own. */
};

_Static_assert(sizeof(block_head) == 48, "heads are stored");

static uint64_t head_checksum(const block_head *head)
{
    return XXH3_64bits(&head->last_sequence, sizeof *head - offsetof(block_head, last_sequence));
}

bool log_writer_open(log_writer *writer, const char *folder, journal_file file, error *err)
{
    char path[PATH_MAX];
    /* With O_APPEND, a file that somebody cuts short stays too short, which the next sync notices. */
    writer->descriptor =
        open(journal_path(folder, file, path), O_WRONLY | O_APPEND | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    writer->is_open = writer->descriptor >= 0;
    return writer->is_open || FAIL(err, ERROR_STORAGE, "cannot make a file for the journal: %m");
}

bool log_writer_pack(log_writer *writer, span entries, block_head head)
{
    buffer *packed = &writer->packed;
    buffer_clear(packed);
    buffer_put(packed, &head, sizeof head);
    if (packed->failed || !packer_pack(&writer->packer, entries, writer->pace, packed))
        return false;
    head.packed_size = packed->size - sizeof head;
    memcpy(head.magic, BLOCK_MAGIC, sizeof head.magic);
    head.checksum = head_checksum(&head);
    memcpy(packed->bytes, &head, sizeof head);
    return true;
}

/* A log file is seldom read, so it should not fill the system's cache. This advice starts the writing of what is new,
 * and frees what has been written. The same few pages then serve again, which is several times quicker than taking
 * fresh ones, and a sync finds little left to do. */
static void drop_from_cache(log_writer *writer)
{
    writer->size += writer->packed.size;
    uint64_t end = writer->size / DROPPED_BYTES * DROPPED_BYTES;
    if (end > writer->size - writer->packed.size)
        posix_fadvise(writer->descriptor, 0, (off_t)end, POSIX_FADV_DONTNEED);
}

size_t log_writer_append(log_writer *writer, span entries, uint64_t last_sequence, uint64_t synced_through, error *err)
{
    if (!log_writer_pack(
            writer, entries,
            (block_head){.last_sequence = last_sequence, .synced_through = synced_through, .size = entries.size}))
        return FAIL_MEMORY(err);
    for (reader left = reader_of(buffer_span(&writer->packed)); left.rest.size;) {
        thread_give_way_until(writer->pace.gives_way_until);
        span piece = reader_take(&left, left.rest.size < WRITE_BYTES ? left.rest.size : WRITE_BYTES);
        if (!file_write_all(writer->descriptor, piece))
            return FAIL(err, ERROR_STORAGE, "cannot write the journal: %m");
    }
    drop_from_cache(writer);
    return writer->packed.size;
}

bool log_writer_sync(log_writer *writer, const char *folder, error *err)
{
    if (fdatasync(writer->descriptor) != 0)
        return FAIL(err, ERROR_STORAGE, "cannot sync the journal: %m");
    writer->is_listed =
        writer->is_listed || file_sync_folder(folder) || FAIL(err, ERROR_STORAGE, "cannot sync %s: %m", folder);
    return writer->is_listed;
}

void log_writer_close(log_writer *writer)
{
    if (writer->is_open)
        close(writer->descriptor);
    packer_free(&writer->packer);
    buffer_free(&writer->packed);
    *writer = (log_writer){0};
}

bool log_next_block(span *bytes, block_head *head, span *packed, bool *skipped)
{
    for (const char *end = bytes->bytes + bytes->size, *at = bytes->bytes; at < end; at++) {
        at = memmem(at, (size_t)(end - at), BLOCK_MAGIC, sizeof head->magic);
        if (!at)
            break;
        reader in = reader_of((span){at, (size_t)(end - at)});
        reader_copy(&in, head, sizeof *head);
        *packed = reader_take(&in, head->packed_size);
        if (in.failed || head->checksum != head_checksum(head))
            continue;
        *skipped |= at != bytes->bytes;
        *bytes = in.rest;
        return true;
    }
    return false;
}

bool log_unpack_block(vector_filter *filter, const block_head *head, span packed, buffer *entries, error *err)
{
    buffer_clear(entries);
    bool is_plausible =
        head->size / MOST_EXPANSION <= packed.size && ZSTD_getFrameContentSize(packed.bytes, packed.size) == head->size;
    if (is_plausible && !buffer_reserve(entries, head->size + 1))
        return FAIL_MEMORY(err);
    if (!is_plausible || ZSTD_decompress(entries->bytes, head->size, packed.bytes, packed.size) != head->size)
        return FAIL(err, ERROR_DAMAGED, "a block of the journal cannot be unpacked");
    entries->size = head->size;
    return vector_filter_undo(filter, entries->bytes, entries->size) || FAIL_MEMORY(err);
}
