#include "libclient/mirror/kept_entries.h"

/* Twice what a daemon keeps. Beyond that the oldest go, and only a checkpoint makes the world whole elsewhere. */
enum { MOST_BYTES = 128 << 20 };

static void forget(kept_entries *kept, uint64_t stored_through)
{
    uint32_t runs = 0;
    size_t bytes = 0, most = kept->bytes.size > MOST_BYTES ? MOST_BYTES / 2 : MOST_BYTES;
    while (runs < kept->runs.count &&
           (kept->runs.items[runs].last_entry <= stored_through || kept->bytes.size - bytes > most))
        bytes += kept->runs.items[runs++].size;
    if (!runs)
        return;
    kept->runs.count -= runs;
    kept->bytes.size -= bytes;
    memmove(kept->runs.items, kept->runs.items + runs, kept->runs.count * sizeof(kept_run));
    memmove(kept->bytes.bytes, kept->bytes.bytes + bytes, kept->bytes.size);
}

bool kept_entries_read(kept_entries *kept, reader *in)
{
    uint64_t stored_through = reader_varint(in), last_entry = reader_varint(in);
    span entries = reader_span(in);
    forget(kept, stored_through);
    if (!entries.size)
        return true;
    if (!buffer_reserve(&kept->bytes, entries.size) || !ARRAY_PUSH(kept->runs, (kept_run){last_entry, entries.size}))
        return false;
    buffer_put(&kept->bytes, entries.bytes, entries.size);
    return true;
}

void kept_entries_free(kept_entries *kept)
{
    buffer_free(&kept->bytes);
    ARRAY_FREE(kept->runs);
}
