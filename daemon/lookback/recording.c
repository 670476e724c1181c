/* recording.open: reads a recording into a private daemon, as a stored world with its past. Nothing in it is trusted.
 */
#include "daemon/lookback/recording.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "daemon/journal/log_file.h"
#include "daemon/lookback/operations.h"
#include "daemon/store/copies.h"
#include "daemon/store/stored_revision.h"
#include "daemon/store/stored_world.h"
#include "daemon/world/world_meta.h"

#include <stdio.h>
#include <sys/stat.h>
#include <xxhash.h>

typedef struct unpacking {
    world_set *set;
    FILE *file;
    uint64_t bytes_left;
    part_head head; /* Of the last part, whose bytes are `part`. */
    buffer part;

    char name[LIMIT_NAME_BYTES + 1];
    bool has_keyframe;
    keyframe_head first, last;
    buffer present; /* The last keyframe. */
    ARRAY(revision *) revisions;
} unpacking;

static bool fail_malformed(error *err)
{
    return FAIL(err, ERROR_DAMAGED, "the recording is malformed");
}

static bool read_bytes(unpacking *run, void *to, uint64_t size, error *err)
{
    if (size > run->bytes_left || fread(to, 1, size, run->file) != size)
        return FAIL(err, ERROR_DAMAGED, "the recording is cut short");
    run->bytes_left -= size;
    return true;
}

static bool read_part(unpacking *run, error *err)
{
    uint64_t before = run->head.checksum;
    buffer_clear(&run->part);
    if (!read_bytes(run, &run->head, sizeof run->head, err))
        return false;
    if (!buffer_reserve(&run->part, run->head.size <= run->bytes_left ? run->head.size + 1 : 1))
        return FAIL_MEMORY(err);
    if (!read_bytes(run, run->part.bytes, run->head.size, err))
        return false;
    run->part.size = run->head.size;
    return run->head.checksum == XXH3_64bits_withSeed(run->part.bytes, run->part.size, before + run->head.kind) ||
           FAIL(err, ERROR_DAMAGED, "the recording fails its checksum: it was changed on its way");
}

static bool read_opening(unpacking *run, error *err)
{
    char magic[sizeof RECORDING_MAGIC] = "";
    uint32_t version = 0;
    if (!read_bytes(run, magic, strlen(RECORDING_MAGIC), NULL) || strcmp(magic, RECORDING_MAGIC) != 0)
        return FAIL(err, ERROR_DAMAGED, "this is not a recording that `copse world record` wrote");
    if (!read_bytes(run, &version, sizeof version, err))
        return false;
    if (version > RECORDING_VERSION)
        return FAIL(err, ERROR_DAMAGED, "a newer Copse made this recording (version %u; this one reads up to %d)",
                    version, RECORDING_VERSION);
    if (!read_part(run, err))
        return false;
    if (run->head.kind != PART_NAME || !text_check_name(buffer_span(&run->part), "", NULL))
        return fail_malformed(err);
    memcpy(run->name, run->part.bytes, run->part.size);
    return true;
}

static bool take_keyframe(unpacking *run, error *err)
{
    keyframe_head head;
    if (!keyframe_read_head(buffer_span(&run->part), &head) ||
        (run->has_keyframe && (head.lineage != run->last.lineage || head.mark.sequence <= run->last.mark.sequence ||
                               head.tick < run->last.tick)))
        return fail_malformed(err);
    if (!keyframe_measure(buffer_span(&run->part), &(size_t){0}, err))
        return false;
    run->first = run->has_keyframe ? run->first : head;
    run->last = head;
    run->has_keyframe = true;
    buffer_free(&run->present);
    run->present = run->part;
    run->part = (buffer){0};
    return past_add_file(run->set->past, run->name,
                         (past_file){PAST_KEYFRAME, .sequence = head.mark.sequence, .head = head},
                         buffer_span(&run->present), err);
}

static bool take_entries(unpacking *run, error *err)
{
    past_file file = {.kind = PAST_LOG};
    block_head head;
    bool skipped = false;
    size_t most_bytes = half_of_memory();
    for (span rest = buffer_span(&run->part), packed; log_next_block(&rest, &head, &packed, &skipped);) {
        if (head.size > most_bytes)
            return FAIL(err, ERROR_LIMIT,
                        "a block of entries would unpack to %llu MiB, over the limit of half of the usable memory",
                        (unsigned long long)(head.size >> 20));
        file.sequence = head.last_sequence;
    }
    return ((run->has_keyframe && file.sequence > run->last.mark.sequence) || fail_malformed(err)) &&
           past_add_file(run->set->past, run->name, file, buffer_span(&run->part), err);
}

static bool take_revision(unpacking *run, error *err)
{
    if (!ARRAY_RESERVE(run->revisions, (size_t)run->revisions.count + 1))
        return FAIL_MEMORY(err);
    const revision *earlier = run->revisions.count ? run->revisions.items[run->revisions.count - 1] : NULL;
    revision *stored = store_put_revision(run->set->store, buffer_span(&run->part), earlier, err);
    if (stored)
        run->revisions.items[run->revisions.count++] = stored;
    return stored;
}

/* The world's last trees become the daemon's, so that `copse tree show` gives the files to edit. */
static bool store_present(unpacking *run, error *err)
{
    buffer copy = {0};
    world_header header;
    span state;
    bool is_stored = ((run->has_keyframe && !run->bytes_left) || fail_malformed(err)) &&
                     keyframe_unpack(buffer_span(&run->present), &copy, err) &&
                     checkpoint_copy_open(buffer_span(&copy), &header, &state, err) &&
                     store_put_checkpoint(run->set->store, run->name, buffer_span(&copy), err) &&
                     store_make_latest(run->set->store, header.revision, err);
    buffer_free(&copy);
    /* A time of 0 would let the clock run. */
    past_stop_clock(run->set->past, run->name, run->last.real_time + 1);
    return is_stored;
}

static bool unpack(unpacking *run, error *err)
{
    bool goes = read_opening(run, err);
    while (goes && (goes = read_part(run, err)) && run->head.kind != PART_END)
        goes = run->head.kind == PART_KEYFRAME   ? take_keyframe(run, err)
               : run->head.kind == PART_ENTRIES  ? take_entries(run, err)
               : run->head.kind == PART_REVISION ? take_revision(run, err)
                                                 : fail_malformed(err);
    return goes && store_present(run, err);
}

static void count_world(void *count, const char *name, const world_header *header)
{
    (void)name, (void)header;
    ++*(uint32_t *)count;
}

/* The revisions keep their numbers, so there may be no others. Such a daemon also has no user but the one who started
 * it, who could read the file anyway. */
static bool check_daemon(const world_set *set, const struct request *request, error *err)
{
    uint32_t worlds = 0;
    revision *latest = store_latest_revision(set->store);
    bool is_new = !revision_number(latest);
    revision_release(latest);
    return store_each_world(set->store, count_world, &worlds, err) &&
           ((set->settings->temporary && request->local && is_new && !worlds) ||
            FAIL(err, ERROR_DENIED,
                 "only a private daemon that is new and temporary opens a recording, as in `copse replay`"));
}

/* The request's bytes are the path, which need not be UTF-8. */
static bool open_file(unpacking *run, span given, error *err)
{
    char path[PATH_MAX];
    struct stat status;
    if (!given.size || given.size >= sizeof path || memchr(given.bytes, 0, given.size))
        return FAIL(err, ERROR_INVALID, "the request's bytes must be the path of a recording");
    snprintf(path, sizeof path, "%.*s", (int)given.size, given.bytes);
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return FAIL(err, ERROR_INVALID, "it is not a plain file");
    run->file = fopen(path, "rbe");
    if (!run->file || fstat(fileno(run->file), &status) != 0)
        return FAIL(err, ERROR_INVALID, "%m");
    run->bytes_left = (uint64_t)status.st_size;
    return true;
}

void recording_open(world_set *set, struct request *request)
{
    unpacking run = {.set = set};
    error err;
    if (check_daemon(set, request, &err) && open_file(&run, request->bytes, &err) && unpack(&run, &err)) {
        request_reply(request,
                      json_pack("{ss sI sI so so}", "world", run.name, "first_tick", (json_int_t)run.first.tick,
                                "last_tick", (json_int_t)run.last.tick, "from", json_of_seconds(run.first.real_time),
                                "to", json_of_seconds(run.last.real_time)));
    } else {
        if (*run.name)
            past_forget(set->past, run.name);
        request_fail(request, &err);
    }
    if (run.file)
        (void)fclose(run.file);
    ARRAY_EACH (each, run.revisions)
        revision_release(*each);
    ARRAY_FREE(run.revisions);
    buffer_free(&run.part);
    buffer_free(&run.present);
}
