#include "daemon/journal/reader.h"

#include "core/base/file.h"
#include "daemon/journal/log_file.h"
#include "daemon/journal/stage.h"

#include <stdlib.h>

typedef struct source {
    journal_file file;
    bool is_known;        /* It has been read once, which sets the next two. */
    uint64_t first, last; /* It has no entry outside these. */
} source;

typedef struct chain_walk {
    const char *folder;
    journal_reading *reading;
    entry_visitor *visit;
    void *context;
    bool is_stopped;
    uint64_t synced_through;
    buffer bytes, entries;
} chain_walk;

static void raise_to(uint64_t *most, uint64_t value)
{
    *most = value > *most ? value : *most;
}

/* Gives the entry if it is the next in the chain. False if it is not intact. */
static bool offer(chain_walk *walk, const entry_frame *frame, const journal_entry *entry)
{
    journal_mark *mark = &walk->reading->mark;
    if (frame->sequence <= mark->sequence)
        return true;
    if (!entry_is_intact(frame, entry))
        return false;
    raise_to(&walk->reading->last_seen, frame->sequence);
    if (!walk->is_stopped && frame->sequence == mark->sequence + 1 && frame->previous == mark->chain) {
        *mark = (journal_mark){frame->sequence, frame->checksum};
        walk->is_stopped = !walk->visit(walk->context, entry);
    }
    return true;
}

static void read_entries(chain_walk *walk, source *from, span bytes)
{
    entry_frame frame;
    for (journal_entry entry; entry_next(&bytes, &frame, &entry) && offer(walk, &frame, &entry);) {
        from->first = from->first && from->first < frame.sequence ? from->first : frame.sequence;
        raise_to(&from->last, frame.sequence);
    }
}

static bool read_log(chain_walk *walk, source *from, error *err)
{
    block_head head;
    span packed, rest = buffer_span(&walk->bytes);
    bool is_broken = false;
    uint64_t last = 0;
    while (log_next_block(&rest, &head, &packed, &is_broken)) {
        raise_to(&last, head.last_sequence);
        raise_to(&walk->synced_through, head.synced_through);
    }
    raise_to(&walk->reading->last_seen, last);

    /* A block can be unpacked only after all before it, because of the vector filter. */
    vector_filter filter = {0};
    error why = {0};
    is_broken = false;
    rest = buffer_span(&walk->bytes);
    while (last > walk->reading->mark.sequence && !walk->is_stopped &&
           log_next_block(&rest, &head, &packed, &is_broken) && !is_broken &&
           log_unpack_block(&filter, &head, packed, &walk->entries, &why))
        read_entries(walk, from, buffer_span(&walk->entries));
    vector_filter_free(&filter);
    return why.code != ERROR_MEMORY || FAIL_MEMORY(err);
}

static bool read_source(chain_walk *walk, source *from, const char *path, error *err)
{
    buffer_clear(&walk->bytes);
    from->is_known = true;
    error why;
    /* An open journal removes the files that it no longer needs, so one that was listed may be gone. */
    if (!file_read(path, SIZE_MAX / 2, &walk->bytes, &why))
        return why.code == ERROR_NOT_FOUND ||
               FAIL(err, why.code == ERROR_MEMORY ? ERROR_MEMORY : ERROR_STORAGE, "%s", why.text);
    if (from->file.kind == FILE_LOG)
        return read_log(walk, from, err);
    if (walk->bytes.size > STAGE_START && memcmp(walk->bytes.bytes, STAGE_MAGIC, STAGE_START) == 0)
        read_entries(walk, from, (span){walk->bytes.bytes + STAGE_START, walk->bytes.size - STAGE_START});
    return true;
}

/* Stages are used again in any order, so the files are gone through until none has the next entry. */
static bool follow_chain(chain_walk *walk, source *sources, uint32_t count, error *err)
{
    const journal_mark *mark = &walk->reading->mark;
    char path[PATH_MAX];
    for (bool has_moved = count; has_moved;) {
        uint64_t before = mark->sequence;
        for (source *each = sources; each < sources + count && !walk->is_stopped; each++) {
            bool may_help = !each->is_known || (each->first <= mark->sequence + 1 && each->last > mark->sequence);
            if (may_help && !read_source(walk, each, journal_path(walk->folder, each->file, path), err))
                return false;
        }
        has_moved = mark->sequence != before;
    }
    return true;
}

bool journal_read_file(const char *path, journal_file_kind kind, journal_reading *reading, entry_visitor *visit,
                       void *context, error *err)
{
    chain_walk walk = {.reading = reading, .visit = visit, .context = context};
    bool read = read_source(&walk, &(source){.file.kind = kind}, path, err);
    buffer_free(&walk.bytes);
    buffer_free(&walk.entries);
    return read;
}

bool journal_read(const char *folder, const char *world, journal_reading *reading, entry_visitor *visit, void *context,
                  error *err)
{
    journal_files files = {0};
    ARRAY(source) sources = {0};
    bool read = journal_list_files(folder, world, &files, err);
    /* Log files go first, since they hold the older entries. */
    for (int kind = FILE_LOG; kind >= FILE_STAGE; kind--)
        ARRAY_EACH (file, files)
            if (read && (int)file->kind == kind)
                read = ARRAY_PUSH(sources, (source){.file = *file}) || FAIL_MEMORY(err);
    chain_walk walk = {.folder = folder, .reading = reading, .visit = visit, .context = context};
    reading->has_files = sources.count;
    read = read && follow_chain(&walk, sources.items, sources.count, err);
    reading->is_damaged = !walk.is_stopped && walk.synced_through > reading->mark.sequence;
    buffer_free(&walk.bytes);
    buffer_free(&walk.entries);
    ARRAY_FREE(sources);
    ARRAY_FREE(files);
    return read;
}
