#include "daemon/past/keeper.h"

#include "core/base/clock.h"
#include "core/base/file.h"
#include "daemon/base/background.h"
#include "daemon/past/index.h"
#include "daemon/past/old_decisions.h"
#include "daemon/store/copies.h"
#include "daemon/store/stored_world.h"
#include "schema/wire/endpoint.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum {
    /* The past takes at most this part of the space that would be free without it. */
    SHARES_OF_FREE_SPACE = 4,
    /* A keyframe is due when a replay from the last would take this long, or when the stretch since is too large a part
     * of the duration or the budget to be dropped at once. */
    MOST_REPLAY_NANOS = 250000000,
    STRETCHES_PER_DURATION = 10,
    STRETCHES_PER_BUDGET = 16,
    /* But a world's keyframes get at most this part of a core, and none is made while its journal keeps falling behind.
     */
    SHARES_OF_A_CORE = 50,
    CALM_MICROS = 2000000,
    GIVING_WAY_MICROS = 500000,
    MICROS_BETWEEN_WARNINGS = 60000000,
};

/* ---- The budget and the duration. `changing` is held. ---- */

static bool may_warn(struct past_keeper *keeper)
{
    int64_t now = clock_micros(CLOCK_MONOTONIC);
    if (now < keeper->may_warn_at)
        return false;
    keeper->may_warn_at = now + MICROS_BETWEEN_WARNINGS;
    return true;
}

static kept_world *largest_world(const struct past_keeper *keeper)
{
    kept_world *largest = NULL;
    ARRAY_EACH (each, keeper->worlds)
        if ((!largest || (*each)->bytes > largest->bytes) && index_keyframe_at(*each, 0))
            largest = *each;
    return largest;
}

static uint64_t budget_within_free_space(const struct settings *settings, uint64_t used)
{
    struct statvfs disk;
    if (statvfs(settings->state, &disk) != 0)
        return settings->history_bytes;
    uint64_t share = ((uint64_t)disk.f_bavail * disk.f_frsize + used) / SHARES_OF_FREE_SPACE;
    return share < settings->history_bytes ? share : settings->history_bytes;
}

static void fit_budget(struct past_keeper *keeper)
{
    uint64_t budget = budget_within_free_space(keeper->settings, keeper->usage.bytes), cuts = 0;
    for (kept_world *world; keeper->usage.bytes > budget && (world = largest_world(keeper)); cuts++) {
        const past_file *second = index_keyframe_at(world, 1);
        if (second && second->sequence > index_keyframe_at(world, 0)->sequence)
            index_drop_through(keeper, world, second->sequence);
        else
            index_begin_again(keeper, world);
    }
    pthread_mutex_lock(&keeper->lock);
    keeper->usage.budget = budget;
    keeper->usage.cuts += cuts;
    pthread_mutex_unlock(&keeper->lock);
    if (cuts && may_warn(keeper))
        log_warning("the worlds' history is cut short to fit %llu MiB, which is %s", (unsigned long long)(budget >> 20),
                    budget < keeper->settings->history_bytes ? "a quarter of the free disk space" : "history_mib");
}

/* A stretch goes when it is too old by both clocks, so a pause of the game does not erase what led to it. */
static void fit_duration(struct past_keeper *keeper, kept_world *world, const past_checkpoint *stored)
{
    uint64_t through = 0;
    ARRAY_EACH (file, world->files)
        if (file->kind == PAST_KEYFRAME && stored->head.real_time - file->head.real_time >= stored->kept_micros &&
            stored->head.now - file->head.now >= stored->kept_micros)
            through = file->sequence;
    if (through)
        index_drop_through(keeper, world, through);
}

/* ---- Checkpoints ---- */

static bool is_keyframe_due(const struct past_keeper *keeper, const kept_world *world, const past_checkpoint *stored)
{
    const past_file *last = index_last_of_kind(world, PAST_KEYFRAME);
    if (last && last->sequence >= stored->head.mark.sequence)
        return false;
    if (stored->needs_keyframe || clock_micros(CLOCK_MONOTONIC) < world->may_copy_at)
        return stored->needs_keyframe;
    if (!last || index_lacks_keyframe(world) || world->replay_nanos >= MOST_REPLAY_NANOS ||
        stored->head.real_time - last->head.real_time >= stored->kept_micros / STRETCHES_PER_DURATION)
        return true;
    uint64_t bytes = 0;
    for (const past_file *file = last + 1; file < world->files.items + world->files.count; file++)
        bytes += file->bytes;
    return bytes >= keeper->usage.budget / STRETCHES_PER_BUDGET;
}

/* A keyframe on its way from the store to a draft. Only a piece of it is in memory at a time. */
typedef struct keyframe_writer {
    keyframe_packer packer;
    buffer packed;
    past_draft *draft;
    uint64_t bytes, budget;
    int64_t gives_way_until;
} keyframe_writer;

/* What exceeds the budget is only counted: it could never be kept, and might fill a disk that the journal needs. */
static bool write_packed(keyframe_writer *writer, error *err)
{
    writer->bytes += writer->packed.size;
    bool is_written =
        writer->bytes > writer->budget || past_draft_append(writer->draft, buffer_span(&writer->packed), err);
    buffer_clear(&writer->packed);
    return is_written;
}

static bool write_piece(void *context, span piece, error *err)
{
    keyframe_writer *writer = context;
    thread_give_way_until(writer->gives_way_until);
    return keyframe_packer_add(&writer->packer, piece, err) && write_packed(writer, err);
}

static bool check_room(const keyframe_writer *writer, error *err)
{
    return writer->bytes <= writer->budget ||
           FAIL(err, ERROR_LIMIT, "it takes %.1f MiB, and history_mib and the free disk space allow %.1f MiB in all",
                (double)writer->bytes / (1 << 20), (double)writer->budget / (1 << 20));
}

static bool draft_keyframe(struct past_keeper *keeper, const char *name, const past_checkpoint *stored,
                           past_draft *draft, error *err)
{
    if (!past_draft_open(draft, keeper->settings, err))
        return false;
    keyframe_writer writer = {.draft = draft,
                              .budget = budget_within_free_space(keeper->settings, past_usage_of(keeper).bytes),
                              .gives_way_until =
                                  stored->gives_way ? clock_micros(CLOCK_MONOTONIC) + GIVING_WAY_MICROS : 0};
    bool is_whole = keyframe_packer_begin(&writer.packer, &stored->head, &writer.packed, err) &&
                    store_stream_checkpoint(keeper->store, name, write_piece, &writer, err) &&
                    keyframe_packer_end(&writer.packer, err) && write_packed(&writer, err) && check_room(&writer, err);
    keyframe_packer_free(&writer.packer);
    buffer_free(&writer.packed);
    return past_draft_close(draft, is_whole);
}

/* Without any lock, since it takes long. */
static void add_keyframe(struct past_keeper *keeper, const char *name, const past_checkpoint *stored)
{
    int64_t began = clock_micros(CLOCK_THREAD_CPUTIME_ID);
    past_file file = {PAST_KEYFRAME, journal_hash_of(name), stored->head.mark.sequence, .head = stored->head};
    past_draft draft;
    error err;
    bool is_drafted = draft_keyframe(keeper, name, stored, &draft, &err);
    pthread_mutex_lock(&keeper->changing);
    bool is_added = is_drafted && index_move_in(keeper, draft.path, file, &err);
    if (is_drafted && !is_added)
        unlink(draft.path);
    if (!is_added && may_warn(keeper))
        log_warning("the history of world \"%s\" lacks a keyframe: %s", name, err.text);
    kept_world *world = index_find_world(keeper, file.world);
    if (world && !is_added && stored->head.starts_anew)
        index_begin_again(keeper, world);
    if (world) {
        world->replay_nanos = is_added ? 0 : world->replay_nanos;
        world->may_copy_at =
            clock_micros(CLOCK_MONOTONIC) + SHARES_OF_A_CORE * (clock_micros(CLOCK_THREAD_CPUTIME_ID) - began);
    }
    pthread_mutex_unlock(&keeper->changing);
}

static void hold_revisions(struct past_keeper *keeper, kept_world *world, const past_checkpoint *stored)
{
    ARRAY_EACH (number, stored->revisions) {
        past_file file = {PAST_REVISION, world->hash, stored->head.mark.sequence, .number = *number};
        bool is_needed = index_follows_keyframe(world, file.sequence);
        ARRAY_EACH (each, world->files)
            is_needed &= each->kind != file.kind || each->sequence != file.sequence || each->number != file.number;
        if (is_needed)
            index_add_file(keeper, file, span_of(""), NULL);
    }
}

void past_add_checkpoint(struct past_keeper *keeper, const char *name, const past_checkpoint *stored)
{
    if (!stored->kept_micros) {
        past_forget(keeper, name);
        return;
    }
    pthread_mutex_lock(&keeper->changing);
    kept_world *world = keeper->settings->history_bytes ? index_claim_world(keeper, journal_hash_of(name)) : NULL;
    const past_file *first = index_keyframe_at(world, 0);
    if (world && first && first->head.lineage != stored->head.lineage)
        index_begin_again(keeper, world);
    if (world) {
        world->replay_nanos += stored->replay_nanos;
        hold_revisions(keeper, world, stored);
    }
    bool is_due = world && is_keyframe_due(keeper, world, stored);
    pthread_mutex_unlock(&keeper->changing);
    if (is_due)
        add_keyframe(keeper, name, stored);
    pthread_mutex_lock(&keeper->changing);
    world = index_find_world(keeper, journal_hash_of(name));
    if (world)
        fit_duration(keeper, world, stored);
    fit_budget(keeper);
    pthread_mutex_unlock(&keeper->changing);
}

/* ---- The journal's side ---- */

static void add_hole(struct past_keeper *keeper, kept_world *world, uint64_t sequence)
{
    const past_file *known = index_last_of_kind(world, PAST_HOLE);
    if (!index_follows_keyframe(world, sequence) || (known && known->sequence >= sequence))
        return;
    /* Only the last hole matters to how far back the past is unbroken. */
    if (known)
        index_drop_file(keeper, world, (uint32_t)(known - world->files.items));
    if (!index_add_file(keeper, (past_file){PAST_HOLE, world->hash, .sequence = sequence}, span_of(""), NULL))
        index_begin_again(keeper, world);
    int64_t calm_at = clock_micros(CLOCK_MONOTONIC) + CALM_MICROS;
    world->may_copy_at = calm_at > world->may_copy_at ? calm_at : world->may_copy_at;
}

bool past_keep_journal_file(struct past_keeper *keeper, journal_file file, uint64_t last_sequence)
{
    char path[PATH_MAX];
    past_file kept = {file.kind == FILE_LOG ? PAST_LOG : PAST_STAGE, file.world, .sequence = last_sequence};
    pthread_mutex_lock(&keeper->changing);
    kept_world *world = index_find_world(keeper, file.world);
    bool is_wanted = index_follows_keyframe(world, last_sequence);
    bool is_kept = is_wanted && index_move_in(keeper, journal_path(keeper->settings->state, file, path), kept, NULL);
    if (is_kept)
        fit_budget(keeper);
    else if (is_wanted)
        add_hole(keeper, world, last_sequence);
    pthread_mutex_unlock(&keeper->changing);
    return is_kept;
}

void past_note_hole(struct past_keeper *keeper, const char *name, uint64_t sequence)
{
    pthread_mutex_lock(&keeper->changing);
    add_hole(keeper, index_find_world(keeper, journal_hash_of(name)), sequence);
    pthread_mutex_unlock(&keeper->changing);
}

/* ---- Whole worlds ---- */

void past_check_world(struct past_keeper *keeper, const char *name, uint64_t lineage, uint64_t last_sequence)
{
    pthread_mutex_lock(&keeper->changing);
    kept_world *world = index_find_world(keeper, journal_hash_of(name));
    const past_file *first = index_keyframe_at(world, 0);
    if (world && first &&
        (first->head.lineage != lineage || world->files.items[world->files.count - 1].sequence > last_sequence))
        index_begin_again(keeper, world);
    pthread_mutex_unlock(&keeper->changing);
}

void past_forget(struct past_keeper *keeper, const char *name)
{
    pthread_mutex_lock(&keeper->changing);
    kept_world *world = index_find_world(keeper, journal_hash_of(name));
    past_files files = world ? index_take_world(keeper, world) : (past_files){0};
    pthread_mutex_unlock(&keeper->changing);
    /* Deleting gigabytes takes long, and the other worlds' checkpoints and journals need the lock. */
    ARRAY_EACH (file, files)
        index_delete_file(keeper, file);
    ARRAY_FREE(files);
}

bool past_add_file(struct past_keeper *keeper, const char *name, past_file file, span contents, error *err)
{
    file.world = journal_hash_of(name);
    pthread_mutex_lock(&keeper->changing);
    bool added = index_add_file(keeper, file, contents, err);
    pthread_mutex_unlock(&keeper->changing);
    return added;
}

void past_stop_clock(struct past_keeper *keeper, const char *name, int64_t real_time)
{
    pthread_mutex_lock(&keeper->lock);
    kept_world *world = index_find_world(keeper, journal_hash_of(name));
    if (world)
        world->stopped_at = real_time;
    pthread_mutex_unlock(&keeper->lock);
}

/* ---- Looking ---- */

past_extent past_extent_of(struct past_keeper *keeper, const char *name)
{
    past_extent extent = {.lacks_keyframe = true};
    pthread_mutex_lock(&keeper->lock);
    const kept_world *world = index_find_world(keeper, journal_hash_of(name));
    const past_file *first = index_keyframe_at(world, 0), *hole = index_last_of_kind(world, PAST_HOLE);
    if (world)
        extent = (past_extent){first, true, .bytes = world->bytes, world->stopped_at, world->edition};
    for (uint32_t i = world && first ? world->files.count : 0; i--;) {
        const past_file *file = &world->files.items[i];
        if (file->kind != PAST_KEYFRAME)
            continue;
        extent.first = file->head;
        if (!hole || file->sequence >= hole->sequence) {
            extent.unbroken = file->head;
            extent.lacks_keyframe = false;
        }
    }
    pthread_mutex_unlock(&keeper->lock);
    return extent;
}

bool past_list(struct past_keeper *keeper, const char *name, past_files *files, error *err)
{
    files->count = 0;
    pthread_mutex_lock(&keeper->lock);
    const kept_world *world = index_find_world(keeper, journal_hash_of(name));
    bool whole = true;
    for (uint32_t i = 0; whole && world && i < world->files.count; i++)
        whole = ARRAY_PUSH(*files, world->files.items[i]);
    pthread_mutex_unlock(&keeper->lock);
    return whole || FAIL_MEMORY(err);
}

past_usage past_usage_of(struct past_keeper *keeper)
{
    pthread_mutex_lock(&keeper->lock);
    past_usage usage = keeper->usage;
    pthread_mutex_unlock(&keeper->lock);
    return usage;
}

/* ---- Opening and closing ---- */

enum { MOST_OLD_BYTES = 256 << 20 };

typedef struct opening {
    struct past_keeper *keeper;
    bool lacks_memory;
} opening;

static void take_stored_world(void *context, const char *name, const world_header *header)
{
    (void)header;
    opening *run = context;
    run->lacks_memory |= !index_claim_world(run->keeper, journal_hash_of(name));
}

static bool is_migrated(struct past_keeper *keeper, const char *world)
{
    past_files files = {0};
    bool is_there = past_list(keeper, world, &files, NULL) && files.count && files.items[0].kind == PAST_DECISIONS;
    ARRAY_FREE(files);
    return is_there;
}

/* Does nothing if the world has no file of old decisions. A failure is logged, and leaves the file. */
static void migrate_old_decisions(void *context, const char *world, const world_header *header)
{
    (void)header;
    struct past_keeper *keeper = context;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" ENDPOINT_HISTORY_PREFIX "%016" PRIx64, keeper->settings->state,
             journal_hash_of(world));
    if (access(path, F_OK) != 0)
        return;
    buffer old = {0}, lines = {0};
    error err;
    /* The old file goes only once the new one is on the disk. A crash in between leaves both. */
    if (is_migrated(keeper, world))
        past_forget(keeper, world);
    if (file_read(path, MOST_OLD_BYTES, &old, &err) && old_decisions_convert(buffer_span(&old), &lines, &err) &&
        past_add_file(keeper, world, (past_file){.kind = PAST_DECISIONS}, buffer_span(&lines), &err))
        unlink(path);
    else
        log_warning("%s, the old history of world \"%s\", is not shown: %s", path, world, err.text);
    buffer_free(&old);
    buffer_free(&lines);
}

static bool take_files(struct past_keeper *keeper, const past_files *found, error *err)
{
    opening run = {.keeper = keeper};
    if (!store_each_world(keeper->store, take_stored_world, &run, err) || (run.lacks_memory && !FAIL_MEMORY(err)))
        return false;
    ARRAY_EACH (file, *found) {
        if (!index_find_world(keeper, file->world))
            index_delete_file(keeper, file);
        else if (!index_list_file(keeper, *file, err))
            return false;
    }
    ARRAY_EACH (each, keeper->worlds) {
        const past_file *first = index_keyframe_at(*each, 0);
        index_drop_through(keeper, *each, first ? first->sequence : UINT64_MAX);
    }
    return true;
}

struct past_keeper *past_open(const struct settings *settings, struct store *store, error *err)
{
    struct past_keeper *keeper = malloc(sizeof *keeper);
    if (!keeper) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *keeper = (struct past_keeper){settings, store, PTHREAD_MUTEX_INITIALIZER, .lock = PTHREAD_MUTEX_INITIALIZER};
    past_files found = {0};
    bool opened = past_find_files(settings, &found, err) && (!found.count || take_files(keeper, &found, err)) &&
                  store_each_world(store, migrate_old_decisions, keeper, err);
    ARRAY_FREE(found);
    if (opened) {
        fit_budget(keeper);
        return keeper;
    }
    past_close(keeper);
    return NULL;
}

void past_close(struct past_keeper *keeper)
{
    if (!keeper)
        return;
    ARRAY_EACH (each, keeper->worlds) {
        ARRAY_EACH (file, (*each)->files)
            revision_release(file->held);
        ARRAY_FREE((*each)->files);
        free(*each);
    }
    ARRAY_FREE(keeper->worlds);
    map_free(&keeper->by_hash);
    pthread_mutex_destroy(&keeper->changing);
    pthread_mutex_destroy(&keeper->lock);
    free(keeper);
}
